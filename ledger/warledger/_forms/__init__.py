"""What a description of an action is made of, and the one parser. The descriptions are in each feature's `forms.py`."""
