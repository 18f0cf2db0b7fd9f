"""The vocabulary of the LaTeX subset. What is not listed here never reaches an engine."""

from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal[
    "letter", "number", "plain", "binary", "relation", "open", "close", "comma", "large", "function", "text", "space"
]


class Atom(NamedTuple):
    """A leaf of a formula, in Unicode. The kind decides the space around it; a space's text is its width in ems."""

    kind: Kind
    text: str


def _pairs(words: str) -> dict[str, str]:
    """Each word is a macro's name with its character last."""
    return {"\\" + word[:-1]: word[-1] for word in words.split()}


_MACROS: dict[Kind, str] = {
    "letter": """alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ
        nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω ellℓ""",
    "plain": """GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ partial∂ nabla∇ infty∞ prime′
        top⊤ bot⊥ forall∀ exists∃ neg¬ emptyset∅ varnothing∅ angle∠ triangle△ square□ blacksquare■ checkmark✓ surd√
        ldots… dots… dotsc… cdots⋯ dotsb⋯ vdots⋮ ddots⋱ vert| Vert‖ |‖ backslash\\ %% && ## $$ __""",
    "binary": """pm± mp∓ times× div÷ cdot⋅ ast∗ star⋆ circ∘ bullet∙ otimes⊗ oplus⊕ odot⊙ cup∪ cap∩ setminus∖
        wedge∧ land∧ vee∨ lor∨ dagger† intercal⊺""",
    "relation": """le≤ leq≤ ge≥ geq≥ leqslant⩽ geqslant⩾ ne≠ neq≠ lt< gt> ll≪ gg≫ nless≮ ngtr≯ nleq≰ ngeq≱ approx≈
        sim∼ nsim≁ simeq≃ cong≅ equiv≡ doteq≐ triangleq≜ propto∝ lesssim≲ gtrsim≳ in∈ notin∉ ni∋ subset⊂ subseteq⊆
        supset⊃ supseteq⊇ perp⟂ parallel∥ mid∣ succ≻ succeq⪰ prec≺ preceq⪯ to→ rightarrow→ leftarrow← gets←
        leftrightarrow↔ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ nRightarrow⇏ implies⟹ Longrightarrow⟹ impliedby⟸
        Longleftarrow⟸ iff⟺ Longleftrightarrow⟺ longrightarrow⟶ mapsto↦ uparrow↑ downarrow↓ therefore∴ because∵""",
    "open": "{{ lbrace{ lbrack[ langle⟨ lfloor⌊ lceil⌈ lvert| lVert‖",
    "close": "}} rbrace} rbrack] rangle⟩ rfloor⌋ rceil⌉ rvert| rVert‖",
    "comma": "colon:",
    "large": "sum∑ prod∏ int∫ bigcup⋃ bigcap⋂",
}
_CHARACTERS: dict[Kind, str] = {
    "plain": "./|",
    "binary": "+",
    "relation": "=<>:",
    "open": "([",
    "close": ")]!?",
    "comma": ",;",
}
_SPACES = {",": "0.167", ":": "0.222", ";": "0.278", "!": "-0.167", " ": "0.333", "quad": "1", "qquad": "2"}
WITH_LIMITS = frozenset(("min", "max", "lim", "sup", "inf", "det", "Pr", "∑", "∏", "⋃", "⋂"))
_FUNCTIONS = "min max lim sup inf det Pr ln log exp arg dim ker sin cos tan arcsin arccos arctan sinh cosh tanh"

_NAMED = {name: Atom(kind, sign) for kind, words in _MACROS.items() for name, sign in _pairs(words).items()}
# The first macro listed for each character outside ASCII, which may then be typed as itself.
MACRO_OF = {atom.text: name for name, atom in reversed(_NAMED.items()) if not atom.text.isascii()}
MACRO_OF |= {"−": "-", "·": r"\cdot", "µ": r"\mu"}

ATOMS = _NAMED | {sign: Atom(kind, sign) for kind, signs in _CHARACTERS.items() for sign in signs}
ATOMS |= {"-": Atom("binary", "−"), "*": Atom("binary", "∗"), "~": Atom("space", _SPACES[" "])}
ATOMS |= {letter: Atom("letter", letter) for letter in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"}
ATOMS |= {"\\" + name: Atom("space", width) for name, width in _SPACES.items()}
ATOMS |= {"\\" + name: Atom("function", name) for name in _FUNCTIONS.split()}
ATOMS |= {sign: ATOMS[name] for sign, name in MACRO_OF.items()}

DELIMITERS = {name: atom.text for name, atom in ATOMS.items() if atom.text in "()[]{}⟨⟩⌊⌋⌈⌉|‖/" and name.isascii()}
DELIMITERS["."] = ""
SIZES = frozenset(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r"))
STYLES = frozenset((r"\displaystyle", r"\textstyle"))

# An accent's combining character.
ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "overline": "\u0305", "tilde": "\u0303"}
ACCENTS |= {"widetilde": "\u0303", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "vec": "\u20d7"}
FONTS = frozenset(("mathbf", "mathit", "mathrm", "mathsf", "mathtt", "mathbb", "mathcal", "boldsymbol"))
FRACTIONS = frozenset(("frac", "dfrac", "tfrac"))
ARGUMENTS = dict.fromkeys((*ACCENTS, *FONTS, "sqrt", "underline", "underbrace", "boxed", "phantom"), 1)
ARGUMENTS |= dict.fromkeys((*FRACTIONS, "binom", "overset", "underset", "stackrel"), 2)

MOST_COLUMNS = 60
# An environment's brackets, and how its columns are aligned.
GRIDS = {
    name: (brackets[:1], brackets[1:], "c" * MOST_COLUMNS)
    for name, brackets in {"matrix": "", "bmatrix": "[]", "pmatrix": "()", "vmatrix": "||"}.items()
}
GRIDS |= {"cases": ("{", "", "ll"), "aligned": ("", "", "rl" * 5), "array": ("", "", "")}

# How \text{...} spells the characters that LaTeX keeps for itself.
TEXT_ESCAPES = {sign: "\\" + sign for sign in "%&#$_{}"}
TEXT_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
