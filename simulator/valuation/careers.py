from simulator.valuation.form import auction_form  # TEMPORARY

careers = auction_form  # TEMPORARY
