"""Which entries count, and in what order.

It knows battles, rule changes and corrections, which the order of play is made of. All that it needs to know of any
other event, that event's feature declares.
"""
