"""The ledger as bytes on a disk."""
