"""What the library takes and gives back."""
