"""Many findings of one kind are one entry in the table, and all there in the JSON."""


def test_many_findings_of_a_kind_fold(sqlite_storage, cli, doctor):
    for user in range(12):
        sqlite_storage.store.put((f"team{user}",), "old", {"kind": "note"}, ttl=-1)
    ids = [finding["id"] for finding in doctor()]
    folded = cli("doctor", *sqlite_storage.sources).stdout
    expanded = cli("doctor", *sqlite_storage.sources, "--expand=expired-kept").stdout
    assert len(ids) == 12
    assert [it for it in ids if it in folded] == ids[:1]
    assert "And 11 more. Add --expand expired-kept" in folded
    assert all(it in expanded for it in ids) and "more. Add" not in expanded
