"""From what someone asks for to the events that record it. The fold then says whether the rules allow them."""
