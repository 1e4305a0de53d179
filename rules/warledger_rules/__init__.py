"""The house rules, as pure functions over values. Programs reach them through `warledger`, not from here."""
