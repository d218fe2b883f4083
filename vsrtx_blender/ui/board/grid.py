"""Where the board's cards lie, in pixels from the bottom left of its editor."""

from dataclasses import dataclass

Box = tuple[int, int, int, int]  # left, bottom, width, height


@dataclass(frozen=True)
class Grid:
    room: Box
    side: int  # of a picture
    gap: int
    caption: int  # the height under it
    first_row: int = 0
    pictures: int = 1  # side by side on a card

    @property
    def width(self) -> int:
        return self.side * self.pictures

    @property
    def columns(self) -> int:
        return max((self.room[2] - self.gap) // (self.width + self.gap), 1)

    @property
    def rows(self) -> int:
        return max((self.room[3] - self.gap) // (self.side + self.caption + self.gap), 1)

    def places(self, count: int) -> range:
        """Those of `count` cards that show."""
        return range(self.first_row * self.columns, min((self.first_row + self.rows) * self.columns, count))

    def last_first_row(self, count: int) -> int:
        return max(-(-count // self.columns) - self.rows, 0)

    def first_row_showing(self, place: int) -> int:
        row = place // self.columns
        return min(max(self.first_row, row - self.rows + 1), row)

    def picture(self, place: int) -> Box:
        left, bottom, width, height = self.room
        row, column = divmod(place - self.first_row * self.columns, self.columns)
        across, down = (width - self.gap) / self.columns, (height - self.gap) / self.rows
        x = left + self.gap / 2 + column * across + (across - self.width) / 2
        return round(x), round(bottom + height - self.gap - row * down - self.side), self.width, self.side

    def place_at(self, x: float, y: float, count: int) -> int | None:
        for place in self.places(count):
            left, bottom, _, _ = self.picture(place)
            if -self.gap / 2 <= x - left <= self.width + self.gap / 2 and -self.caption <= y - bottom <= self.side:
                return place
        return None
