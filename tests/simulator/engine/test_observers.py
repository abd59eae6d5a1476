import gc
import threading
import weakref
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import partial

import pytest

from simulator.engine.bidder import BidderGroup, Round
from simulator.engine.observers import CancelWhenSet, Observer, RoomEvent
from simulator.engine.room import Room, run_auction
from strategies.wrappers import BidderWrapper
from tests.made_up_auctions import Answers, auction_of, random_auction, sales_by_run

# A buys lot 0 at 110, B buys lot 1 at its base price, and A buys lot 2 at 45.
THREE_LOTS = Answers.fixed([[200, 104], [0, 50], [90, 40]]).auction_setup(auction_of([30] * 3, [500, 500]))


class EventList(Observer):
    def __init__(self):
        self.seen = []

    def watch(self, room):
        while event := (yield room.timeline.wait_for(*RoomEvent)):
            self.seen.append((event.name, room.round, *(int(a[0]) for a in (room.state.leader, room.state.price))))


class AtLimitsOf(Observer):
    """Calls `act(timeline)` when the limits for one lot are in."""

    def __init__(self, lot, act):
        self.lot, self.act = lot, act

    def watch(self, room):
        while (yield room.timeline.wait_for(RoomEvent.LIMITS_IN)):
            if room.state.lot[0] == self.lot:
                self.result = self.act(room.timeline)


def test_events_come_in_the_order_of_a_sale_and_show_its_state():
    rules = {"right_to_match": "final-raise", "recall_rounds": 0, "squad_min": 1, "squad_max": 2}
    auction = auction_of([30, 30], [500, 500], holders={0: "B"}, cards=1, **rules)
    answers, events = Answers.fixed([[200, 104], [0, 0]], [[0, 150], [0, 0]], [[140, 0], [0, 0]]), EventList()
    run_auction(answers.auction_setup(auction), range(1), 0, events)
    assert [(name, leader, price) for name, _, leader, price in events.seen[2:6]] == [
        ("LIMITS_IN", 0, 110),
        ("MATCH_OFFERED", 0, 110),
        ("FINAL_RAISE", 0, 140),
        ("HAMMER_FALLS", 1, 140),
    ]
    opening = ["SET_OPENS", "LOT_CALLED", "LIMITS_IN"]
    in_full = [name for name, round_, *_ in events.seen if round_ is Round.FULL]
    assert in_full == [*opening, "MATCH_OFFERED", "FINAL_RAISE", "HAMMER_FALLS", *opening, "HAMMER_FALLS"]
    assert events.seen[-1] == ("HAMMER_FALLS", Round.CLOSING, 0, 30)


def test_an_observer_does_not_change_the_sales():
    for seed in range(20):
        auction = random_auction(seed)
        setup = Answers.random(auction, 3, seed).auction_setup(auction)
        watched = run_auction(setup, range(3), seed, EventList())
        assert sales_by_run(watched) == sales_by_run(run_auction(setup, range(3), seed))


def test_a_paused_room_sells_nothing_until_it_is_resumed():
    pauser = AtLimitsOf(1, lambda timeline: timeline.pause())
    room = Room(THREE_LOTS, range(1), 0, pauser)
    for _ in range(2):
        room.timeline.run()
        assert (room.finished, room.state.lot[0], room.state.sold[0]) == (False, 1, 1)
    pauser.result.succeed()
    room.timeline.run()
    assert room.finished
    assert sales_by_run(room) == [[(0, 0, 110, 0), (1, 1, 30, 0), (2, 0, 45, 0)]]


def test_cancelling_stops_before_the_hammer_and_ends_the_other_observers():
    events = EventList()
    room = Room(THREE_LOTS, range(1), 0, AtLimitsOf(1, lambda timeline: timeline.cancel()))
    watching = room.timeline.process(events.watch(room))
    room.timeline.run()
    assert (room.finished, room.state.sold[0], events.seen[-1][0]) == (False, 1, "LIMITS_IN")
    assert not watching.is_alive


def test_a_flag_on_the_setup_cancels_the_simulation_only_once_it_is_set():
    flag = threading.Event()
    setup = replace(THREE_LOTS, observers=(CancelWhenSet(flag),))
    assert run_auction(setup, range(1), 0).state.sold[0] == 3
    with pytest.raises(CancelledError):
        run_auction(setup, range(1), 0, AtLimitsOf(0, lambda timeline: flag.set()))


@pytest.mark.parametrize("act", [lambda timeline: None, lambda timeline: timeline.cancel()])
def test_a_room_that_has_ended_is_freed_without_a_garbage_collection(act):
    gc.disable()
    try:
        room = Room(THREE_LOTS, range(1), 0, EventList(), AtLimitsOf(1, act))
        room.timeline.run()
        reference = weakref.ref(room)
        del room
        assert reference() is None
    finally:
        gc.enable()


def test_an_error_in_a_bidder_reaches_the_caller_before_any_observer_sees_the_lot_sold():
    class Failing(BidderWrapper):
        def limits(self):
            raise ZeroDivisionError

    (first, second), events = THREE_LOTS.bidder_groups, EventList()
    setup = replace(THREE_LOTS, bidder_groups=(first, BidderGroup(second.seats, partial(Failing, second.bidder))))
    with pytest.raises(ZeroDivisionError):
        run_auction(setup, range(1), 0, events)
    assert events.seen[-1][0] == "LOT_CALLED"
