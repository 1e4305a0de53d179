"""Actions that someone has asked for, and that change nothing until another person agrees."""
