"""The search: rows in, a result out. `run.run_search` is the way in."""
