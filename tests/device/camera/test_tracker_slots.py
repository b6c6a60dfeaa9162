import numpy as np

from device.camera.trackers.slots import LONGEST_GAP, Sighting, Slots


def hand(x, size=40, from_below=True, rightness=0.5):
    return Sighting(np.array([x, 200.0]), size, from_below, rightness)


def test_hands_keep_their_slots_when_one_passes_behind_the_other():
    slots = Slots(from_hat=False)
    first = slots.assign([hand(100), hand(500)])
    for x in range(110, 500, 10):
        if abs(x - 300) < 40:
            assert sorted(slots.assign([hand(x)]), key=str) == [0, None]
        else:
            assert slots.assign([hand(x), hand(600 - x)]) == first


def test_hands_that_return_elsewhere_are_known_by_their_side():
    slots = Slots(from_hat=False)
    first = slots.assign([hand(280, rightness=1), hand(320, rightness=0)])
    for _ in range(2 * LONGEST_GAP):
        assert slots.assign([]) == (None, None)
    assert slots.assign([hand(305, rightness=1), hand(295, rightness=0)]) == first


def test_a_new_hand_leaves_the_slot_of_a_hidden_one_free():
    slots = Slots(from_hat=False)
    slot = slots.assign([hand(100)]).index(0)
    assert slots.assign([hand(500)])[slot] is None
    assert slots.assign([hand(500), hand(100)])[slot] == 1


def test_small_hands_give_way_to_the_wearers_and_stay_out_while_those_rest():
    slots, bystander = Slots(from_hat=False), [hand(50, size=15), hand(90, size=15)]
    assert set(slots.assign(bystander)) == {0, 1}
    for _ in range(30):
        assert set(slots.assign([*bystander, hand(300)])) == {2, None}
    for _ in range(60):
        assert slots.assign(bystander) == (None, None)


def test_from_a_hat_only_a_hand_that_came_from_below_is_followed():
    slots, opposite = Slots(from_hat=True), hand(500, size=90, from_below=False)
    assert slots.assign([opposite]) == (None, None)
    first = slots.assign([opposite, hand(100)])
    assert set(first) == {1, None}
    assert slots.assign([opposite, hand(110, from_below=False)]) == first
