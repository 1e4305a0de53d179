"""An organiser's word on a figure."""
