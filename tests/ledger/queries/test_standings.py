"""A campaign keeps the sums behind its tables, and must never give a stale one."""

import warledger


def test_a_campaigns_table_is_the_same_whichever_way_its_history_is_walked(club, monkeypatch):
    monkeypatch.setattr("warledger._queries.standings.LATEST", 1)
    refs = club.refs(order="played")
    states = [club.state(ref) for ref in (*refs, *reversed(refs))]
    tables = [club.standings(state) for state in states]
    assert tables == [warledger.standings(state) for state in states]
    assert len({table.armies for table in tables}) > 7  # One for each battle, and those before any.
    assert club.standings() == warledger.standings(club.state())
