/-!
# What is proved

This file holds all that a reader must agree with: the game, circuits, and what each theorem says of a
map from circuits to positions. Its last section is the grid and the rule. `Theorems.lean` proves
the statements for maps that are written out in `Proof/`.

Two steps to hardness are not formalised: that those maps run in polynomial time, which is read off their
definitions, and that the problems about circuits are hard. Flags are part of a position, and are mines.
-/

namespace Minesweeper

/-! ## Grids and rules -/

/-- A cell, or a step from one cell to another. `y` grows downwards. -/
@[ext] structure Cell where
  x : Int
  y : Int
deriving DecidableEq

instance : Add Cell := ⟨fun a b => ⟨a.x + b.x, a.y + b.y⟩⟩

/-- A rectangle of numbers, in reading order, that repeats over the plane. -/
structure Pattern where
  columns : Nat
  rows : Nat
  entries : List Nat

def Pattern.at (p : Pattern) (c : Cell) : Nat :=
  p.entries.getD (c.y % p.rows * p.columns + c.x % p.columns).toNat 0

/-- Forbidden patterns round a cell. Each step leads to a mine (`some true`), to a safe cell
(`some false`) or off the board (`none`). The plain game has no bans. -/
structure Ban where
  steps : List Cell
  forbids : List (Option Bool) → Bool

/-- A kind of cell: the steps to the cells that it sees, the clues that it may show for each way to
put mines on those, and its bans. In the plain game the one clue is the number of mines. -/
structure Kind where
  sees : List Cell
  clues : List Bool → List Nat
  bans : List Ban

/-- A rule on a grid. The pattern says which kind each cell is of. -/
structure Rule where
  pattern : Pattern
  kinds : Nat → Kind

def Rule.kind (rule : Rule) (c : Cell) : Kind := rule.kinds (rule.pattern.at c)

/-- The clues that a safe cell may show. -/
def Rule.clues (rule : Rule) (mines : Cell → Bool) (c : Cell) : List Nat :=
  (rule.kind c).clues ((rule.kind c).sees.map fun step => mines (c + step))

/-! ## Positions and layouts -/

inductive Square where
  | covered
  | flag
  | clue (shown : Nat)
deriving DecidableEq

/-- A board in mid-game. Its counter, if it has one, gives the total of mines, flags included. -/
structure Position where
  width : Nat
  height : Nat
  square : Cell → Square
  counter : Option Nat

def rectangle (width height : Nat) : List Cell :=
  (List.range height).flatMap fun (y : Nat) => (List.range width).map fun (x : Nat) => ⟨x, y⟩

def Position.cells (p : Position) : List Cell := rectangle p.width p.height

def Position.Covered (p : Position) (c : Cell) : Prop := c ∈ p.cells ∧ p.square c = .covered

/-- A layout is a set of mines that agrees with all that the position shows, and with the rule. -/
structure IsLayout (rule : Rule) (p : Position) (mines : Cell → Bool) : Prop where
  onBoard : ∀ c, mines c = true → c ∈ p.cells
  flags : ∀ c ∈ p.cells, p.square c = .flag → mines c = true
  clues : ∀ c ∈ p.cells, ∀ n, p.square c = .clue n → mines c = false ∧ n ∈ rule.clues mines c
  canShow : ∀ c ∈ p.cells, mines c = false → rule.clues mines c ≠ []
  bans : ∀ c ∈ p.cells, ∀ ban ∈ (rule.kind c).bans,
    ban.forbids (ban.steps.map fun step =>
      if c + step ∈ p.cells then some (mines (c + step)) else none) = false
  counter : ∀ total, p.counter = some total → p.cells.countP mines = total

/-- Exactly `n` things have the property. -/
def Exactly {α : Type} (n : Nat) (property : α → Prop) : Prop :=
  ∃ list : List α, list.Nodup ∧ list.length = n ∧ ∀ a, a ∈ list ↔ property a

/-! ## Play -/

/-- A strategy opens any cell, and goes on according to the clue that it finds. -/
inductive Strategy where
  | stop
  | click (c : Cell) (next : Nat → Strategy)

/-- The game is won as soon as every safe cell is open. -/
def Cleared (p : Position) (mines : Cell → Bool) (opened : List Cell) : Prop :=
  ∀ c, p.Covered c → mines c = false → c ∈ opened

/-- The strategy clears the board and meets no mine. Where a rule lets a cell choose among clues, it
must do so whichever is shown. Zeros do not cascade, since the player can make those moves. -/
def Wins (rule : Rule) (p : Position) (mines : Cell → Bool) (opened : List Cell) : Strategy → Prop
  | .stop => Cleared p mines opened
  | .click c next => Cleared p mines opened ∨
      p.Covered c ∧ mines c = false ∧ ∀ n ∈ rule.clues mines c, Wins rule p mines (c :: opened) (next n)

/-- The strategy wins exactly `n` of the position's layouts. -/
def Scores (rule : Rule) (p : Position) (strategy : Strategy) (n : Nat) : Prop :=
  Exactly n fun mines => IsLayout rule p mines ∧ Wins rule p mines [] strategy

/-- The cell is safe in every layout that fits the clues found so far. -/
def ProvablySafe (rule : Rule) (p : Position) (found : List (Cell × Nat)) (c : Cell) : Prop :=
  ∀ mines, IsLayout rule p mines →
    (∀ clue ∈ found, mines clue.1 = false ∧ clue.2 ∈ rule.clues mines clue.1) → mines c = false

/-- With these mines hidden, the board can be cleared by opening only cells that are provably safe. -/
inductive NeedsNoGuess (rule : Rule) (p : Position) (mines : Cell → Bool) : List (Cell × Nat) → Prop
  | done {found} : Cleared p mines (found.map (·.1)) → NeedsNoGuess rule p mines found
  | click {found} (c : Cell) : p.Covered c → ProvablySafe rule p found c →
      (∀ n ∈ rule.clues mines c, NeedsNoGuess rule p mines ((c, n) :: found)) →
      NeedsNoGuess rule p mines found

/-! ## Circuits -/

/-- A circuit of NOR gates. Signals are numbered from 0: first the inputs, then the gates. A gate lists
earlier signals, and is true when none of them is. The output is one more gate. -/
structure Circuit where
  inputs : Nat
  gates : List (List Nat)
  output : List Nat

def nor (signals : List Bool) (gate : List Nat) : Bool := gate.all fun i => !signals.getD i false

def Circuit.value (f : Circuit) (input : List Bool) : Bool :=
  nor (f.gates.foldl (fun signals gate => signals ++ [nor signals gate]) input) f.output

def Circuit.size (f : Circuit) : Nat := f.inputs + f.gates.length + 1

def Circuit.Satisfiable (f : Circuit) : Prop := ∃ input, input.length = f.inputs ∧ f.value input = true

def allInputs : Nat → List (List Bool)
  | 0 => [[]]
  | n + 1 => (allInputs n).map (false :: ·) ++ (allInputs n).map (true :: ·)

/-- How many inputs give this value. -/
def Circuit.count (f : Circuit) (value : Bool) : Nat := (allInputs f.inputs).countP (f.value · == value)

/-- The quantified formula `∃ y₁ ∀ x₁ … ∃ yₑ ∀ xₑ, matrix [y₁, x₁, …, yₑ, xₑ]`. -/
def Quantified (matrix : List Bool → Bool) : (e : Nat) → Prop
  | 0 => matrix [] = true
  | e + 1 => ∃ y, ∀ x, Quantified (fun rest => matrix (y :: x :: rest)) e

/-! ## The statements -/

variable (rule : Rule) (board : Circuit → Position)

/-- The sides of the board are at most linear in the size of the circuit. -/
def Small : Prop := ∃ k, ∀ f, (board f).width ≤ k * f.size ∧ (board f).height ≤ k * f.size

def HasCounter : Prop := ∀ f, (board f).counter.isSome

/-- The position has a layout exactly when the circuit is satisfiable. -/
def NP : Prop := Small board ∧ ∀ f, (∃ mines, IsLayout rule (board f) mines) ↔ f.Satisfiable

/-- It has as many layouts as the circuit has satisfying inputs. -/
def Count : Prop := Small board ∧ ∀ f, Exactly (f.count true) (IsLayout rule (board f))

/-- Best play wins the share max(Pr[f = 0], Pr[f = 1]) of the layouts. -/
def PP : Prop := Small board ∧ HasCounter board ∧ ∀ f,
  Exactly (2 ^ f.inputs) (IsLayout rule (board f)) ∧
  (∃ strategy, Scores rule (board f) strategy (max (f.count false) (f.count true))) ∧
  ∀ strategy won, Scores rule (board f) strategy won → won ≤ max (f.count false) (f.count true)

/-- Some strategy wins at least the share 2⁻ᵉ of the layouts exactly when the formula is true. -/
def PSPACE : Prop := Small board ∧ HasCounter board ∧ ∀ f e, f.inputs = 2 * e →
  ∃ total, 0 < total ∧ Exactly total (IsLayout rule (board f)) ∧
    ((∃ strategy won, Scores rule (board f) strategy won ∧ total ≤ 2 ^ e * won) ↔ Quantified f.value e)

/-- The game with a given hidden layout needs no guess exactly when the circuit is unsatisfiable. -/
def Solvable (hidden : Circuit → Cell → Bool) : Prop := Small board ∧ HasCounter board ∧ ∀ f,
  IsLayout rule (board f) (hidden f) ∧ (NeedsNoGuess rule (board f) (hidden f) [] ↔ ¬f.Satisfiable)

/-- The position has a layout. If the circuit is unsatisfiable, some covered cell is provably safe.
If it is satisfiable, each covered cell is a mine in one layout and safe in another. -/
def Inference : Prop := Small board ∧ ∀ f, (∃ mines, IsLayout rule (board f) mines) ∧
  (¬f.Satisfiable → ∃ c, (board f).Covered c ∧ ProvablySafe rule (board f) [] c) ∧
  (f.Satisfiable → ∀ c, (board f).Covered c → ∀ value, ∃ mines, IsLayout rule (board f) mines ∧ mines c = value)

/-- No open cell, and no safe cell of any layout, shows a clue that is not listed. -/
def ShowsOnly (listed : List Nat) : Prop := ∀ f, ∀ c ∈ (board f).cells,
  (∀ n, (board f).square c = .clue n → n ∈ listed) ∧
  ∀ mines, IsLayout rule (board f) mines → mines c = false → ∀ n ∈ rule.clues mines c, n ∈ listed

end Minesweeper
