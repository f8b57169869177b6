"""A page with two columns and a table, and its sentences in reading order."""

from tests.support.pictures import page

LEFT = [
    "The garden opens again in spring,",
    "and members may bring a guest.",
    "Dogs must stay on a lead near the",
    "pond. Please leave your bicycle at",
]
RIGHT = [
    "the north gate. Tea is served in the",
    "old barn until four. Our thanks go to",
    "all who helped to mend the wall.",
]
TABLE = [
    (80, ["Day", "Monday", "Friday"]),
    (450, ["Opens", "9:00", ""]),
    (800, ["Closes", "17:00", "13:00"]),
]
NEWSLETTER = page(
    [
        (330, 50, ["News from the Harlow Garden Society this season"]),
        (80, 130, LEFT),
        (640, 130, RIGHT),
        *((left, 420, cells) for left, cells in TABLE),
    ]
)
SENTENCES = [
    "News from the Harlow Garden Society this season",
    "The garden opens again in spring, and members may bring a guest.",
    "Dogs must stay on a lead near the pond.",
    "Please leave your bicycle at the north gate.",
    "Tea is served in the old barn until four.",
    "Our thanks go to all who helped to mend the wall.",
    "Table, with 3 columns and 3 rows. Day, Opens, Closes",
    "Monday, Opens: 9:00, Closes: 17:00",
    "Friday, Closes: 13:00",
]
