"""What really happened: rivals as recorded, hindsight, and fitting to it."""
