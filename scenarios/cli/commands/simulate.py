"""`warroom simulate`."""

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress, sales_to


def command(
    auction: options.Auction,
    field: options.Field = options.FIELD,
    strategy: options.Seating = None,
    runs: options.Runs = 2000,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """What will happen: prices, buyers and wins."""
    with progress("Simulating") as advance:
        from scenarios.studies.simulate import simulate

        findings = simulate(
            auction,
            field=field,
            strategies=strategy,
            effort=work.effort(runs, advance),
            sales=sales_to(sales),
            log=run if log or run > 1 else None,
            models=appraisal.models,
        )
    output.emit(findings)
