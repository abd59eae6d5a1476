"""TEMPORARY"""

from strategies.agent.state import missed_lots as missed_lots  # TEMPORARY
