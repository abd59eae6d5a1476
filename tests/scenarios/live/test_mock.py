from dataclasses import replace

import numpy as np

from scenarios.history.entries import Answered, Sold
from scenarios.live.mock import MockAuction, PracticeQuestion
from tests.made_up_auctions import Answers, auction_of, random_auction


def test_the_user_is_asked_again_when_outbid_and_when_the_leader_raises():
    auction = auction_of([30], [500, 500], holders={0: "A"}, cards=1, right_to_match="final-raise")
    mock = MockAuction(Answers.fixed([[0, 104]], raises=[[0, 140]]).auction_setup(auction), 0, [])
    for question, lakh, firm in [
        (PracticeQuestion(0, "bid", 0, 30, None), 50, False),
        (PracticeQuestion(0, "bid", 0, 60, "B"), 50, True),
        (PracticeQuestion(0, "match", 0, 55, "B"), 55, False),
        (PracticeQuestion(0, "match", 0, 140, "B"), 140, False),
    ]:
        assert (mock.question, mock.hammers) == (question, [])
        mock.answer(Answered(0, question.kind, lakh, firm))
    assert (mock.question, mock.hammers) == (None, [Sold("p0", "A", 140, True, "B")])


def test_replaying_the_answers_reaches_the_same_question_as_the_paused_room():
    asked = set()
    for seed in range(60):
        rng, auction = np.random.default_rng(seed), random_auction(seed)
        setup = Answers.random(auction, 1, seed).auction_setup(auction)
        ours, *rivals = setup.bidder_groups
        others = [replace(ours, seats=ours.seats[1:])] if ours.seats[1:] else []
        setup = replace(setup, bidder_groups=(replace(ours, seats=(0,)), *others, *rivals))
        mock = MockAuction(setup, seed, [])
        while question := mock.question:
            asked.add(question.kind)
            earlier = [a.lakh for a in mock.answers if (a.call, a.question) == (question.call, question.kind)]
            if rng.random() < 0.5:
                answer = Answered(question.call, question.kind, max(earlier, default=0), True)
            else:
                lakh = question.ask_lakh + int(rng.integers(150))
                answer = Answered(question.call, question.kind, lakh, question.kind == "raise")
            mock.answer(answer)
            replayed = MockAuction(setup, seed, mock.answers, len(mock.hammers))
            assert (replayed.question, replayed.hammers) == (mock.question, mock.hammers), seed
    assert asked == {"bid", "match", "raise"}
