"""Ataxx, as a C programmer writes it: masks in plain ints, and a move packed into one."""

from collections.abc import Iterator

from plywise import Game

FULL, PASS = (1 << 49) - 1, -1


def ring(square: int, distance: int) -> int:
    row, column = divmod(square, 7)
    return sum(1 << at for at in range(49) if max(abs(at // 7 - row), abs(at % 7 - column)) == distance)


NEAR = [ring(square, 1) for square in range(49)]
FAR = [ring(square, 2) for square in range(49)]


class Ataxx(Game):
    us: int = 1 << 0 | 1 << 48
    them: int = 1 << 6 | 1 << 42

    def moves(self) -> Iterator[int]:
        empty, count = FULL & ~(self.us | self.them), 0
        while empty:
            to = (empty & -empty).bit_length() - 1
            empty &= empty - 1
            if NEAR[to] & self.us:
                count += 1
                yield to << 6 | to
            jumpers = FAR[to] & self.us
            while jumpers:
                count += 1
                yield ((jumpers & -jumpers).bit_length() - 1) << 6 | to
                jumpers &= jumpers - 1
        if count == 0:
            yield PASS

    def play(self, move: int) -> None:
        if move != PASS:
            to = move & 63
            flips = NEAR[to] & self.them
            self.us = self.us & ~(1 << (move >> 6)) | 1 << to | flips
            self.them ^= flips
        self.us, self.them = self.them, self.us
        self.turn ^= 1

    def is_over(self) -> bool:
        return not self.us or not self.them or self.us | self.them == FULL

    def utility(self, player: int) -> int:
        lead = bin(self.us).count("1") - bin(self.them).count("1")
        return lead if player == self.turn else -lead
