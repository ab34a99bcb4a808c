"""An independent, dense simulation of C-RAN random access in NumPy.

Matrices are sectors x devices, and sector s of site b has the index sectors * b + s. Gains are in dB and lengths in
metres. Equation numbers are those of the C-RAN paper.
"""

from dataclasses import dataclass

import numpy as np

SILENCE, COLLISION = -1, -2


def distances(a, b):
    """From each point of a (rows) to each point of b (columns)."""
    return np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1])


def best_probability(slots, detection_target=0.99):
    """p*, the least chance of sending in a slot with which enough devices send at all."""
    return 1 - (1 - detection_target) ** (1 / slots)


def sector_pattern(cosine, antennas, sectors):
    """Eq. 16 for a path of unit power, by the cosine of its angle from the array's axis. It sums to `antennas`."""
    offset = np.asarray(cosine)[..., None] / 2 - np.arange(antennas) / antennas
    offset -= np.round(offset)
    beams = antennas * (np.sinc(antennas * offset) / np.sinc(offset)) ** 2
    return beams.reshape(*offset.shape[:-1], sectors, antennas // sectors).sum(-1)


@dataclass
class World:
    """Sites, scatterers and blockers in a square (eqs. 13-18)."""

    seed: int
    site_count: int = 100
    sectors: int = 4
    side: float = 316.0
    antennas: int = 64
    breakpoint: float = 10.0
    exponent: float = 4.0
    scattering: float = 0.5
    scatterer_count: int = 500
    blocker_count: int = 200
    blocker_radius: float = 2.0
    path_floor_db: float = -50.0
    threshold_db: float = -18.0
    far: float = 170.0

    def __post_init__(self):
        rng = np.random.default_rng(self.seed)
        self.sector_count = self.site_count * self.sectors
        self.sites = self.random_points(rng, self.site_count)
        self.axes = rng.uniform(0, 2 * np.pi, self.site_count)
        self.scatterers = self.random_points(rng, self.scatterer_count)
        self.blockers = self.random_points(rng, self.blocker_count)
        self.scatterer_gain = self.scattering * self.path_gain(distances(self.sites, self.scatterers))
        self.scatterer_pattern = self.pattern(self.scatterers)
        self.site_distances = distances(self.sites, self.sites)

    def random_points(self, rng, count):
        return rng.uniform(0, self.side, (count, 2))

    def path_gain(self, length):
        return (1 + length / self.breakpoint) ** -self.exponent

    def pattern(self, points):
        """Sites x points x sectors."""
        offset = points - self.sites[:, None]
        angle = np.arctan2(offset[..., 1], offset[..., 0]) - self.axes[:, None]
        return sector_pattern(np.cos(angle), self.antennas, self.sectors)

    def gains_db(self, devices):
        length = distances(self.sites, devices)
        first_leg = self.path_gain(distances(self.scatterers, devices))
        pattern = self.pattern(devices)
        gains = []
        for b, site in enumerate(self.sites):
            blockers = self.blockers - site
            along = (devices - site) / length[b, :, None] @ blockers.T
            # How far along each direct path lies its nearest point to each blocker.
            nearest = np.clip(along, 0, length[b, :, None])
            miss_squared = (blockers * blockers).sum(1) - 2 * nearest * along + nearest * nearest
            clear = (miss_squared >= self.blocker_radius**2).all(1)
            scattered = self.scatterer_gain[b, :, None] * first_leg
            scattered[scattered < 10 ** (self.path_floor_db / 10)] = 0
            direct = pattern[b].T * (self.path_gain(length[b]) * clear)
            gains.append(direct + self.scatterer_pattern[b].T @ scattered)
        return 10 * np.log10(np.maximum(np.vstack(gains), 1e-30))


def sector_reports(strong, sends):
    """Sectors x slots of a device's index, SILENCE or COLLISION. `sends` is devices x slots."""
    senders = strong @ (sends * 1.0)
    who = strong @ (sends * np.arange(len(sends), dtype=float)[:, None])
    return np.where(senders == 0, SILENCE, np.where(senders == 1, who, COLLISION)).astype(int)


def play(world, rng, slots, devices, probability):
    """One frame of new devices: their gains, and the sectors' reports."""
    gains_db = world.gains_db(world.random_points(rng, devices))
    sends = rng.random((devices, slots)) < probability
    return gains_db, sector_reports(gains_db >= world.threshold_db, sends)


class Frame:
    """What the central unit knows of the devices that it detected in one frame. `truth` is for scoring only."""

    def __init__(self, world, rng, slots=100, devices=506, probability=None):
        self.probability = probability or best_probability(slots)
        gains_db, reports = play(world, rng, slots, devices, self.probability)
        sector, slot = np.nonzero(reports >= 0)
        detected, device = np.unique(reports[sector, slot], return_inverse=True)
        self.measured = np.zeros((world.sector_count, len(detected)), bool)
        # Devices x slots, where the device was heard.
        self.sent = np.zeros((len(detected), slots), bool)
        self.measured[sector, device] = self.sent[device, slot] = True
        self.collided = reports == COLLISION
        weak_by_eq5 = (~self.collided * 1.0) @ self.sent.T > 0
        heard_at_site = self.measured.reshape(world.site_count, world.sectors, -1).any(1)
        weak_by_eq6 = np.repeat((world.site_distances > world.far) * 1.0 @ heard_at_site > 0, world.sectors, 0)
        self.unknown = ~(self.measured | weak_by_eq5 | weak_by_eq6)
        self.gains_db = np.where(self.measured, gains_db[:, detected], world.threshold_db).astype(np.float32)
        self.truth = gains_db[:, detected] >= world.threshold_db
