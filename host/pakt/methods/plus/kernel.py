"""PAKT+'s voting and learning, in whole numbers, step for step as in plusvote.inc and pluslrn.pli."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pakt.methods.plus import seats
from pakt.methods.plus.design import CURVE_SIZE, LOGARITHM, ODDS, PARTS, ROOT, SHARE_VOTE, WEIGHT_UNIT, Design
from pakt.methods.plus.features import (
    A_WORD,
    FED,
    FREQUENCY,
    KEY,
    LEFT,
    NONE,
    PAIR_FED,
    PLACE,
    RIGHT,
    STRONG,
    TIMES,
    TOTAL,
    TRUST,
    Running,
    discount,
    read_passage,
    room_for_a_passage,
)
from pakt.methods.plus.seats import AT, SIZE, TOPIC, quotient
from pakt.methods.plus.table import (
    CHECKS,
    FAMILIARITY,
    HEAVIEST,
    HIGHEST_CODE,
    LONGEST_ABSENCE,
    RECENCY,
    TEXTS,
    Standing,
    Table,
    count_of,
)
from pakt.support.arrays import Integers
from pakt.support.compiled import compiled, inner

_COUNTS = count_of(np.arange(HIGHEST_CODE + 1)).astype(np.int32)
_MOST_MASS = 2**26
_THROW = 633
_FIRST_TRUST = 25
_MEMORY, _MANY_CELLS, _MANY_TOPICS = 4096, 3, 16
# The rows of the numbers that a text has for each topic.
_RATE, _SCORE, _BLAME, _RIVALS = range(4)


class _Work(NamedTuple):
    features: Integers
    slots: NDArray[np.int16]
    found: Integers
    by_topic: Integers
    no_trace: Integers
    # While the table stands still: the keys and totals of some features with many cells, and their votes.
    remembered: Integers
    votes: NDArray[np.int32]


@compiled
def _room(topics: int, memory: int) -> _Work:
    features, slots = room_for_a_passage()
    found, by_topic = np.empty((seats.ROWS, topics + 1), np.int64), np.zeros((4, topics), np.int64)
    remembered, votes = np.full((memory, 2), NONE), np.empty((memory, topics), np.int32)
    return _Work(features, slots, found, by_topic, np.empty((0, 4), np.int64), remembered, votes)


@inner
def _set_rates(standing: Standing, by_topic: Integers, design: Design) -> tuple[int, int]:
    """Rule D: 256 for a topic with the mean number of texts, more for fewer. Returns the topics and texts met."""
    topics = texts = 0
    for topic in range(len(standing)):
        topics, texts = topics + (standing[topic, TEXTS] > 0), texts + standing[topic, TEXTS]
    for topic in range(topics):
        rate = 256.0 * (design.leverage + 1) * texts / (design.leverage * topics * standing[topic, TEXTS] + texts)
        by_topic[_RATE, topic] = int(rate)
    return topics, texts


@inner
def _commonness(total: int, design: Design) -> int:
    """Rule E."""
    return int(min(8 + quotient(total, design.common), CURVE_SIZE - 1))


@inner
def _crowding(full: int, topics: int, design: Design) -> int:
    """Rules E and G: the part of a constant that applies with this many topics."""
    return int(quotient(full * topics, topics + design.many_topics))


@inner
def _vote(
    table: Table, work: _Work, key: int, strength: int, topics: int, by_count: int, design: Design, curves: Integers
) -> tuple[int, int]:
    """Rules D and E: adds a feature's votes to the scores. Returns its total, and its trust unless it is remembered."""
    found, by_topic, slot = work.found, work.by_topic, (key ^ key >> 10) & _MEMORY - 1
    if len(work.remembered) and work.remembered[slot, 0] == key:
        for topic in range(topics):
            by_topic[_SCORE, topic] += strength * work.votes[slot, topic]
        return int(work.remembered[slot, 1]), 0
    cells, total, largest = seats.find(table, key, topics, found), 0, 0
    if not cells:
        return 0, _FIRST_TRUST
    most = quotient(2**21, topics)
    for cell in range(cells):
        count = min(_COUNTS[table.stamps[np.uint64(found[AT, cell])] >> 5], most)
        size = found[SIZE, cell] = count * by_topic[_RATE, np.uint64(found[TOPIC, cell])]
        total, largest = total + size, max(largest, size)
    total >>= 8
    divisor = total + design.noise + 1
    # With a half added, a product rounds down as the quotient would, and is quicker.
    inverse = 1 / divisor
    purity = quotient(largest + 256 * design.noise, divisor)
    trust = curves[ROOT, purity * curves[ROOT, _commonness(total, design)] >> 8] >> 2
    for cell in range(cells):
        size = found[SIZE, cell]
        vote = curves[SHARE_VOTE, np.uint64(np.int64((size + 0.5) * inverse))]
        vote += by_count * curves[LOGARITHM, np.uint64(min(size >> 10, CURVE_SIZE - 1))] >> 12
        vote = trust * (vote + WEIGHT_UNIT * table.weights[np.uint64(found[AT, cell])])
        by_topic[_SCORE, np.uint64(found[TOPIC, cell])] += strength * vote
        found[SIZE, cell] = vote
    if len(work.remembered) and cells >= _MANY_CELLS:
        work.remembered[slot, 0], work.remembered[slot, 1], work.votes[slot] = key, total, 0
        for cell in range(cells):
            work.votes[slot, found[TOPIC, cell]] = found[SIZE, cell]
    return total, trust


@inner
def _score_passage(
    table: Table, work: _Work, size: int, running: Running, first: int, topics: int, design: Design, curves: Integers
) -> tuple[int, int]:
    """Lets each feature vote. `first` is the text's first word in `running`.

    Returns the sum of the features' frequencies, and what the words lack of being known (rule F).
    """
    features, by_count, mass, lacking = work.features, _crowding(design.count_vote, topics, design), 0, 0
    for number in range(size):
        key, left, strength = features[number, KEY], features[number, LEFT], features[number, STRONG]
        if left >= 0 and min(features[left, TOTAL], features[features[number, RIGHT], TOTAL]) < design.familiar:
            features[number, STRONG] = features[number, TOTAL] = 0
            continue
        total, features[number, TRUST] = _vote(table, work, key, strength, topics, by_count, design, curves)
        features[number, TOTAL], mass = total, mass + features[number, FREQUENCY]
        if left == A_WORD:
            known = total >> discount(running, first + features[number, PLACE])
            lacking += features[number, TIMES] * max(design.known - known, 0)
    return mass, lacking


@compiled
def score_texts(
    table: Table, standing: Standing, running: Running, design: Design, curves: Integers
) -> tuple[Integers, Integers]:
    """Each text's winner or NONE, and its scores. Rule F: a text with no verdict has scores of 0."""
    keys, starts = running.keys, running.starts
    work = _room(len(standing), _MEMORY * (len(standing) > _MANY_TOPICS and len(starts) > 2))
    winners, scores = np.full(len(starts) - 1, NONE), np.zeros((len(starts) - 1, len(standing)), np.int64)
    topics, _ = _set_rates(standing, work.by_topic, design)
    sums = work.by_topic[_SCORE, :topics]
    for text in range(len(winners) if topics else 0):
        own_keys, start, lacking = keys[starts[text] : starts[text + 1]], 0, 0
        words, sums[:] = len(own_keys), 0
        while start < words:
            size, start = read_passage(own_keys, start, *work[:2], design, curves, work.no_trace)
            lacking += _score_passage(table, work, size, running, starts[text], topics, design, curves)[1]
        winner, highest = 0, 0
        for topic in range(topics):
            if sums[topic] > highest:
                winner, highest = topic, sums[topic]
        usual = standing[winner, FAMILIARITY] * design.known * words
        if highest and 16 * PARTS * (design.known * (words + 1) - lacking) >= design.foreign * usual:
            winners[text] = winner
            for topic in range(topics):
                scores[text, topic] = sums[topic]
    return winners, scores


@compiled
def votes_of(table: Table, standing: Standing, keys: Integers, design: Design, curves: Integers) -> Integers:
    """A row for each key: its feature's votes for each topic, at a strength of 1."""
    work, votes = _room(len(standing), 0), np.zeros((len(keys), len(standing)), np.int64)
    topics, _ = _set_rates(standing, work.by_topic, design)
    for row, key in enumerate(keys):
        _vote(table, work, key, 1, topics, _crowding(design.count_vote, topics, design), design, curves)
        for topic in range(topics):
            votes[row, topic], work.by_topic[_SCORE, topic] = work.by_topic[_SCORE, topic], 0
    return votes


@compiled
def voters_in(
    table: Table, standing: Standing, running: Running, text: int, design: Design, curves: Integers
) -> Integers:
    """A trace of one text, with keys in place of the features' numbers, and NONE for those that do not vote."""
    first, last = running.starts[text : text + 2]
    keys = running.keys[first:last]
    work, trace = _room(len(standing), 0), np.full((len(keys) + 1, 4), NONE)
    topics, _ = _set_rates(standing, work.by_topic, design)
    start = 0
    while start < len(keys):
        size, end = read_passage(keys, start, *work[:2], design, curves, trace)
        _score_passage(table, work, size, running, first, topics, design, curves)
        for place in range(start, end + (end == len(keys))):
            for fed in FED, PAIR_FED:
                number = trace[place, fed]
                votes = number != NONE and work.features[number, STRONG] > 0
                trace[place, fed] = work.features[number, KEY] if votes else NONE
        start = end
    return trace


@inner
def _count_text(standing: Standing, own: int, design: Design) -> bool:
    """Rule G: whether the text comes in a streak of its topic."""
    streak = min(max(-standing[own, RECENCY], 0), design.streak) if standing[own, TEXTS] else design.streak
    for topic in range(len(standing)):
        if standing[topic, TEXTS]:
            standing[topic, RECENCY] = min(max(standing[topic, RECENCY], 0) + 1, LONGEST_ABSENCE)
    standing[own, RECENCY] = -streak - 1
    standing[own, TEXTS] += 1
    return bool(streak == design.streak)


@inner
def _doubt(
    standing: Standing, by_topic: Integers, topics: int, own: int, length: int, design: Design, curves: Integers
) -> int:
    """Rule G: shares PARTS of blame among the recent topics by their scores. Returns what falls to the rivals."""
    unit, highest, all_odds = 64 * length, -(2**62), 0
    for topic in range(topics):
        by_topic[_BLAME, topic] = by_topic[_SCORE, topic] - (topic == own) * design.margin * unit
        if standing[topic, RECENCY] <= design.rivalry * topics:
            highest = max(highest, by_topic[_BLAME, topic])
    for topic in range(topics):
        behind = int(min(max(highest - by_topic[_BLAME, topic], 0) / unit, CURVE_SIZE - 1))
        by_topic[_BLAME, topic] = curves[ODDS, behind] * (standing[topic, RECENCY] <= design.rivalry * topics)
        all_odds += by_topic[_BLAME, topic]
    inverse = 2**30 // all_odds
    for topic in range(topics):
        by_topic[_BLAME, topic] = by_topic[_BLAME, topic] * inverse >> 20
    return int(PARTS - by_topic[_BLAME, own])


@inner
def _seated(table: Table, own_set: int, tag: int, check: int, claim: int, dice: int) -> tuple[int, bool]:
    """Rule I: the seat of a feature's cell, if it has one or wins one, or else NONE; and whether it evicted."""
    seat = seats.seat_of(table, own_set, tag, check)
    if seat != NONE:
        return seat, False
    seat = seats.weakest(table, own_set)
    held = min(quotient(table.stamps[seat], CHECKS), 1000)
    if dice * held * held > 16 * min(claim, 8000) ** 2:
        return NONE, False
    table.tags[seat], table.stamps[seat], table.weights[seat] = tag, check % CHECKS, 0
    return seat, held > 0


@inner
def _add_to_count(table: Table, seat: int, amount: int, dice: int) -> None:
    """Rule H: the amount is in PARTS of a count. The dice round it up or down, and are fair on average."""
    code = quotient(table.stamps[seat], CHECKS)
    gain = (amount >> max(code // 128 - 1, 0)) + dice >> 10
    table.stamps[seat] += min(max(gain, int(code == 0)), HIGHEST_CODE - code) * CHECKS


@inner
def _learn_passage(
    table: Table,
    standing: Standing,
    work: _Work,
    size: int,
    topics: int,
    own: int,
    mass: int,
    in_a_streak: bool,
    dice: int,
    design: Design,
    curves: Integers,
) -> int:
    """Rules G to I. Returns the number of cells that it evicted."""
    features, by_topic = work.features, work.by_topic
    length, doubt, pace, eagerness = int(math.sqrt(16 * mass)), 0, 0, design.streak_eagerness
    if not in_a_streak:
        doubt = _doubt(standing, by_topic, topics, own, length, design, curves)
        pace = _crowding(256 * design.learning_rate, topics, design) // length * (doubt >= design.least_doubt)
        eagerness = 1 + design.eagerness * doubt // PARTS
    rivals = evicted = 0
    for topic in range(topics if pace else 0):
        by_topic[_RIVALS, rivals] = topic
        rivals += topic != own and by_topic[_BLAME, topic] >= design.least_blame
    for number in range(size):
        strength = features[number, STRONG]
        if not strength:
            continue
        dice = (dice + _THROW) % PARTS
        home, tag, check = seats.locate(table, features[number, KEY])
        amount = quotient(features[number, FREQUENCY] * PARTS * design.text_count, mass)
        step = 0
        if pace:
            step = quotient(
                strength * pace * features[number, TRUST], 16 * _commonness(features[number, TOTAL], design)
            )
        seat, evicts = _seated(table, home + own, tag, check + own, amount * eagerness >> 11, dice)
        evicted += evicts
        if seat != NONE:
            _add_to_count(table, seat, amount, dice)
            table.weights[seat] = min(table.weights[seat] + (step * doubt + 64 * dice >> 16), HEAVIEST)
        for each in range(rivals if features[number, TOTAL] else 0):
            rival = by_topic[_RIVALS, each]
            seat = seats.seat_of(table, home + rival, tag, check + rival)
            if seat != NONE:
                loss = step * by_topic[_BLAME, rival] + 64 * dice >> 16
                table.weights[seat] = max(table.weights[seat] - loss, -HEAVIEST)
    return evicted


@compiled
def learn_texts(
    table: Table, standing: Standing, running: Running, owns: Integers, design: Design, curves: Integers
) -> Integers:
    """Learns each text for its topic in `owns`, in place. Returns the cells that each topic's texts evicted."""
    keys, starts = running.keys, running.starts
    work, evicted = _room(len(standing), 0), np.zeros(len(standing), np.int64)
    for text, own in enumerate(owns):
        in_a_streak = _count_text(standing, own, design)
        topics, texts = _set_rates(standing, work.by_topic, design)
        own_keys, mass, dice = keys[starts[text] : starts[text + 1]], 0, texts % PARTS * _THROW
        start, words, lacking = 0, len(own_keys), 0
        work.by_topic[_SCORE] = 0
        while start < words:
            size, start = read_passage(own_keys, start, *work[:2], design, curves, work.no_trace)
            more, more_lacking = _score_passage(table, work, size, running, starts[text], topics, design, curves)
            mass, lacking = min(mass + more, _MOST_MASS), lacking + more_lacking
            evicted[own] += _learn_passage(
                table, standing, work, size, topics, own, max(mass, 1), in_a_streak, dice, design, curves
            )
        if words:
            latest, whole = min(standing[own, TEXTS], 16), design.known * words
            familiarity = PARTS * (whole - lacking) // whole
            standing[own, FAMILIARITY] = ((latest - 1) * standing[own, FAMILIARITY] + familiarity) // latest
    return evicted
