"""Which tool call or graph node wrote each Store record. Start at `tracing`, which takes these steps in order.

1. `activity` reduces a thread to its calls, nodes and texts, as ids, times and hashes (`fingerprints`).
2. `fits` looks up, for each record (`stored`), those that ran at its time and hold its key, text or thread id.
3. `matching` weighs the fits, and claims a record only where one author is left. `earlier` adds the calls that
   wrote a version which is gone.
4. `as_writes` reads the threads of the claims again, and makes each claim a `Write` with its evidence.
"""
