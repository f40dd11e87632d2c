"""The types that pass between the stages of argodds: maps, networks, results, notes and errors. No I/O."""
