from scenarios.live.wording import Facts as Facts  # TEMPORARY
