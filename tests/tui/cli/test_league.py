"""A season on the command line."""

import json
import shlex

from click.testing import CliRunner

from kit import write
from warledger_tui.cli import main


def test_the_walk_through(club):
    def run(line):
        result = CliRunner().invoke(main, ["-c", str(club.path), *shlex.split(line), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    run("season begin Spring")
    previewed, drawn = run("round pair --system round-robin --dry-run"), run("round pair --system round-robin")
    (pairing,) = drawn["pairings"]
    assert (set(pairing["armies"]), pairing["reported"], drawn["byes"]) == ({"Ash Company", "Iron Choir"}, False, [])
    assert previewed["pairings"] == drawn["pairings"] == run("round show")["pairings"]
    assert run('muster "Ash Company" Grim --points 500 --save Friday')["budget"] == 500
    write("report.toml", 'date = 2026-06-01\nlists = ["Friday"]\narmies = ["Iron Choir"]\nwinners = ["Ash Company"]\n')
    ref = run("battle report.toml")["ref"]
    assert run("round show")["pairings"][0]["reported"]
    run(f'dispute {ref} --reason "It was a draw" --by Blue')
    assert "dispute" in [task["kind"] for task in run("todo")]
    run(f"confirm {ref} --by Blue")
    assert "dispute" not in [task["kind"] for task in run("todo")]
    assert "Ash Company beat Iron Choir" in run("digest")[0]
    run('award "Iron Choir" -2 --reason Late')
    run("season end")
    assert [(one["name"], one["champions"]) for one in run("season list")] == [("Spring", ["Ash Company"])]
    assert [row["points"] for row in run("standings --season Spring")["armies"]] == [3, -2]
    assert run('why "Iron Choir" place --season Spring')[-1]["value"] == "2nd"
    assert [row["points"] for row in run("export standings --season Spring")["armies"]] == [3, -2]
    run('retire "Iron Choir" --army')
    assert run('army "Iron Choir"')["retired"]
    run('reinstate "Iron Choir"')
    assert [one["name"] for one in run("lists")] == ["Friday"]
    run('lists "Ash Company" --drop Friday')
    assert run("lists") == []
