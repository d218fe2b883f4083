"""One file for each kind of block, item or entity whose look the game builds in C#."""

from ..block_class import BlockClass
from .attribute_rendering import AttributeRendering
from .beams import SupportBeam
from .clutter import Clutter
from .clutter_bookshelves import ClutterBookshelf
from .crates import Crate
from .creative_stacks import CreativeStacks
from .crocks import Crock
from .displays import DisplayCase, MoldRack, OmokTable, Shelf, ToolRack
from .doors import Door, TrapDoor
from .firepits import CharcoalPit, Firepit
from .fruit_trees import FruitTreeBranch, FruitTreeFoliage
from .ground_storage import GroundStorage
from .lanterns import Lantern
from .liquid_containers import Barrel, Bucket
from .machines import Axle, Pulverizer, Toggle, Translocator, Windmill
from .meals import Meal
from .pies import Pie
from .piles import CoalPile, Pile
from .plant_pots import PlantPot
from .player_skins import PlayerSkin
from .rock_rubble import RockRubble
from .shape_and_material import ShapeAndMaterial
from .stacked_fences import StackedFence
from .tapestries import Tapestry
from .troughs import Trough
from .turned_blocks import Sign, TurnedBlock
from .typed_containers import TypedContainer
from .wardrobes import Wardrobe
from .wearables import Wearable

# The first that a type names is its class, or else the first that it follows.
CLASSES: tuple[type[BlockClass], ...] = (
    AttributeRendering,
    Lantern,
    ClutterBookshelf,
    Clutter,
    RockRubble,
    Crate,
    TypedContainer,
    ShapeAndMaterial,
    Wearable,
    Tapestry,
    Door,
    TrapDoor,
    PlantPot,
    GroundStorage,
    Shelf,
    DisplayCase,
    MoldRack,
    OmokTable,
    ToolRack,
    Pile,
    CoalPile,
    SupportBeam,
    FruitTreeFoliage,
    FruitTreeBranch,
    Bucket,
    Barrel,
    Crock,
    Meal,
    Pie,
    Firepit,
    CharcoalPit,
    TurnedBlock,
    Sign,
    StackedFence,
    Trough,
    Pulverizer,
    Translocator,
    Toggle,
    Axle,
    Windmill,
    PlayerSkin,
    Wardrobe,
    CreativeStacks,
)
