"""Each thing that a person can do, as a function that asks what it needs and then calls the library."""
