from simulator.records.names.identity import assign_keys as assign_keys  # TEMPORARY
