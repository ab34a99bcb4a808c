"""Link classifiers for the frames of cran_numpy.py: the paper's matrix completion, and belief propagation."""

import numpy as np
from cran_numpy import distances

f32 = np.float32


def sigmoid(log_odds):
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def logit(chance):
    return np.log(chance / (1 - chance))


def complete_by_gradient(gains, unknown, rank=200, penalty=20, step=5e-5, steps=1000, tolerance=1e-2):
    """Eq. 12 with Table I. It follows the gradient of half of eq. 11, since the whole is unstable on two frames."""
    rng = np.random.default_rng(0)
    known = (~unknown).astype(f32)
    sectors, devices = ((0.1 * rng.standard_normal((count, rank))).astype(f32) for count in gains.shape)
    energy = ((gains * known) ** 2).sum()
    for _ in range(steps):
        error = (sectors @ devices.T - gains) * known
        if np.vdot(error, error) < tolerance * energy:
            break
        sectors, devices = (
            sectors - step * (error @ devices + penalty * sectors),
            devices - step * (error.T @ sectors + penalty * devices),
        )
    return sectors @ devices.T


def complete_by_als(gains, unknown, rank=200, penalty=20, sweeps=5):
    """Exact ALS on eq. 11: one shared Gram matrix, then a Woodbury correction for each row's unknown links."""

    def solve(known_gains, unknown, fixed):
        gram = (fixed.T @ fixed).astype(float) + penalty * np.eye(rank)
        projection = fixed @ np.linalg.inv(gram).astype(f32)
        factors = known_gains @ projection
        for factor, row in zip(factors, unknown):
            gaps = np.flatnonzero(row)
            system = np.eye(len(gaps), dtype=f32) - fixed[gaps] @ projection[gaps].T
            factor += np.linalg.solve(system, fixed[gaps] @ factor) @ projection[gaps]
        return factors

    devices = np.random.default_rng(0).standard_normal((gains.shape[1], rank)).astype(f32)
    known_gains = gains * ~unknown
    for _ in range(sweeps):
        sectors = solve(known_gains, unknown, devices)
        devices = solve(known_gains.T, unknown.T, sectors)
    return sectors @ devices.T


def signatures(world, frame):
    """How far each measured link is above the threshold, plus 4 dB; 0 for other links."""
    return np.where(frame.measured, frame.gains_db - world.threshold_db + 4, 0).astype(f32)


def centroid_distances(world, frame):
    """Sites x devices: the distance to each device's weighted centroid of the sites that heard it."""
    weights = signatures(world, frame).astype(float) ** 2
    centroids = weights.T @ np.repeat(world.sites, world.sectors, 0) / weights.sum(0)[:, None]
    return distances(world.sites, centroids)


class CollisionGraph:
    """Belief propagation on which unknown links, and which unheard transmissions, explain the collisions.

    An edge joins a report (sector, slot) to a device that may have reached it. It is active if the link is strong
    and the device sent. Links and transmissions are numbered, and the last number of each stands for "certain".
    """

    def __init__(self, frame, stray_rate):
        self.probability, self.stray_rate = frame.probability, stray_rate
        collided = frame.collided
        unexplained = 2 - (frame.measured * 1.0) @ frame.sent
        # Devices x slots: the device may have sent, since every sector that measured it saw a collision.
        hidden = (frame.measured.T @ (~collided * 1.0) == 0) & ~frame.sent
        self.links, self.sends = frame.unknown.sum(), hidden.sum()
        link_number, send_number = np.full(frame.measured.shape, self.links), np.full(hidden.shape, self.sends)
        link_number[frame.unknown], send_number[hidden] = np.arange(self.links), np.arange(self.sends)

        sector, device = np.nonzero(frame.measured | frame.unknown)
        unknown = frame.unknown[sector, device][:, None]
        explains = (unexplained[sector] > 0) & (hidden[device] | frame.sent[device] & unknown)
        pair, slot = np.nonzero(np.where(collided[sector], explains, hidden[device] & unknown))
        sector, device = sector[pair], device[pair]
        # One entry an edge from here on.
        self.link, self.send = link_number[sector, device], send_number[device, slot]
        self.needed = unexplained[sector, slot] * collided[sector, slot]
        self.report = np.unique(sector * collided.shape[1] + slot, return_inverse=True)[1]
        self.to_link, self.to_send = np.zeros(len(pair)), np.zeros(len(pair))
        self.damping = 0

    def link_log_odds(self, prior_log_odds):
        return prior_log_odds + np.bincount(self.link, self.to_link, self.links + 1)

    def run(self, prior, rounds=4):
        """The log-odds of the unknown links. Messages carry over from one call to the next."""
        link, send, report, needed = self.link, self.send, self.report, self.needed
        prior_log_odds = np.append(logit(np.clip(prior, 1e-4, 1 - 1e-4)), 0)
        for _ in range(rounds):
            strong = np.where(link == self.links, 1, sigmoid(self.link_log_odds(prior_log_odds)[link] - self.to_link))
            send_log_odds = logit(self.probability) + np.bincount(send, self.to_send, self.sends + 1)[send]
            sent = np.where(send == self.sends, 1, sigmoid(send_log_odds - self.to_send))
            active = np.minimum(strong * sent, 1 - 1e-6)
            log_idle, odds = np.log1p(-active), active / (1 - active)
            # The chances that none, and that one, of the report's other edges is active, with no stray collision.
            none = (1 - self.stray_rate) * np.exp(np.bincount(report, log_idle)[report] - log_idle)
            one = none * (np.bincount(report, odds)[report] - odds)
            ratio = np.where(needed == 0, 0, np.where(needed == 1, 1 / (1 - none), (1 - none) / (1 - none - one)))
            keep, self.damping = self.damping, 0.5
            self.to_link = keep * self.to_link + (1 - keep) * np.log(np.maximum(1 + sent * (ratio - 1), 1e-6))
            self.to_send = keep * self.to_send + (1 - keep) * np.log(np.maximum(1 + strong * (ratio - 1), 1e-6))
        return self.link_log_odds(prior_log_odds)[: self.links]


class BeliefClassifier:
    """Call it once a frame, in order. It gives the log-odds of the links in np.nonzero(frame.unknown)."""

    BINS, REMEMBERED = 33, 32768

    def __init__(self, world, memory=256, neighbours=12, stray_rate=0.005):
        self.world, self.memory, self.neighbours, self.stray_rate = world, memory, neighbours, stray_rate
        # Remembered devices x sectors.
        self.signatures = np.zeros((0, world.sector_count), f32)
        self.chances = np.zeros((0, world.sector_count), f32)

    def votes(self, frame, own, known_signatures, chances):
        """Devices x sectors: the chances of each device's nearest neighbours. This frame's devices come last."""
        first = len(chances) - len(own)
        votes, strongest, members = np.full(own.shape, np.nan), own.argmax(1), (chances > 0.5).T.copy()
        for sector in np.unique(strongest):
            devices = np.flatnonzero(strongest == sector)
            candidates = np.flatnonzero(members[sector])[-self.memory :]
            if len(candidates) < 2:
                continue
            theirs = known_signatures[candidates]
            known = (~frame.unknown[:, devices].T).astype(f32)
            apart = (own[devices] ** 2).sum(1)[:, None] - 2 * own[devices] @ theirs.T + known @ (theirs * theirs).T
            # A device is never its own neighbour.
            apart = np.where(first + devices[:, None] == candidates, np.inf, np.maximum(apart, 0))
            nearest = np.argsort(apart, 1)[:, : self.neighbours]
            apart = np.take_along_axis(apart, nearest, 1)
            weights = np.exp(-(apart - apart[:, :1]) / (0.5 * apart[:, :1] + 10))
            weights = weights / weights.sum(1, keepdims=True)
            votes[devices] = np.einsum("jk,jkv->jv", weights, chances[candidates[nearest]])
        return votes

    def __call__(self, frame):
        world, last_bin = self.world, self.BINS - 1
        sector, device = np.nonzero(frame.unknown)
        graph = CollisionGraph(frame, self.stray_rate)

        # The first pass takes its prior from the share of strong links at each distance.
        site_bins = np.minimum(last_bin * centroid_distances(world, frame) / world.far, last_bin).astype(int)
        bins = np.repeat(site_bins, world.sectors, 0)
        link_bin = bins[sector, device]
        links, measured, unknown = (
            np.bincount(some, minlength=self.BINS) for some in (bins.ravel(), bins[frame.measured], link_bin)
        )
        chance = sigmoid(graph.run(((measured + 0.5) / (links - unknown + 1))[link_bin]))

        # The second takes it from similar devices, of this frame and earlier ones.
        own = signatures(world, frame).T
        row = len(self.chances) + device
        all_signatures, chances = np.vstack([self.signatures, own]), np.vstack([self.chances, frame.measured.T])
        chances[row, sector], all_signatures[row, sector] = chance, 8 * chance
        prior = ((measured + np.bincount(link_bin, chance, self.BINS) + 0.5) / (links + 1))[link_bin]
        vote = self.votes(frame, own, all_signatures, chances)[device, sector]
        log_odds = graph.run(np.where(np.isnan(vote), prior, 0.9 * vote + 0.1 * prior))

        chances[row, sector], all_signatures[row, sector] = sigmoid(log_odds), 8 * sigmoid(log_odds)
        self.signatures, self.chances = all_signatures[-self.REMEMBERED :], chances[-self.REMEMBERED :]
        return log_odds
