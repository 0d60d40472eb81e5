import Proof.Tile

/-! An arrangement of tiles as a position, and the layout that a choice of cases gives it. -/

namespace Minesweeper

/-- A tile for each slot, on a board whose sides are so many units. -/
structure Floor where
  frame : Frame
  across : Nat
  down : Nat
  /-- Where the tile of slot 0,0 lies, in units. -/
  corner : Cell
  tile : Cell → Tile
  counted : Bool

namespace Floor

variable (L : Floor)

def width : Nat := L.across * L.frame.unit
def height : Nat := L.down * L.frame.unit
def shift : Cell := ⟨L.corner.x * L.frame.unit, L.corner.y * L.frame.unit⟩

/-- The cell of the board for a cell of the picture in a slot. -/
def place (s q : Cell) : Cell := L.shift + (L.frame.origin s + q)
def slot (c : Cell) : Cell := L.frame.slot (c - L.shift)
def twin (c : Cell) : Cell := L.frame.twin (c - L.shift)

/-- The whole picture of the slot lies on the board. -/
def inside (s : Cell) : Bool :=
  within L.width L.height (L.place s L.frame.box.first) && within L.width L.height (L.place s L.frame.box.last)

def square (c : Cell) : Square :=
  bif L.inside (L.slot c) then L.frame.square (L.tile (L.slot c)).picture (L.twin c)
  else (L.frame.rule.scene L.width L.height L.frame.flagged c).exposed

def mines (choice : Cell → Case) (c : Cell) : Bool :=
  within L.width L.height c && L.frame.mine (choice (L.slot c)) (L.twin c)

/-- The mines of the tiles' first cases, whether or not those agree. -/
def total : Nat := (rectangle L.width L.height).countP (L.mines fun s => (L.tile s).firstCase)

def position : Position := ⟨L.width, L.height, L.square, bif L.counted then some L.total else none⟩

structure Valid : Prop where
  frame : L.frame.Valid
  large : 3 ≤ L.across ∧ 3 ≤ L.down
  sound : ∀ s, L.frame.Sound (L.tile s)
  matched : Agree fun s => (L.tile s).ports
  roomy : ∀ s, L.tile s = L.frame.blank ∨ ∀ step, Near step → L.inside (s + step) = true
  balanced : L.counted = true → ∀ s, L.frame.Balanced (L.tile s)

/-- A case for each tile, with equal levels at facing ports. -/
structure Chooses (choice : Cell → Case) : Prop where
  mem : ∀ s, choice s ∈ (L.tile s).cases
  agree : Agree fun s => (choice s).levels

theorem place_twin (c : Cell) : L.place (L.slot c) (L.twin c) = c := by
  rw [place, slot, twin, Tiling.origin_add_twin]; ext <;> simp <;> omega

theorem place_add (s q step : Cell) : L.place s q + step = L.place s (q + step) := by
  simp only [place, Cell.add_assoc]

theorem place_halo (s q : Cell) : L.place s q = L.place (s + L.frame.slot q) (L.frame.twin q) := by
  rw [place, place, Tiling.origin_add, Cell.add_assoc (L.frame.origin s), Tiling.origin_add_twin]

variable {L} {choice : Cell → Case} {s q : Cell}

theorem place_within (inside : L.inside s = true) (has : L.frame.box.has q = true) :
    within L.width L.height (L.place s q) = true := by
  simp only [Floor.inside, Bool.and_eq_true, within_iff, mem_rectangle, place, Cell.add_x, Cell.add_y,
    Box.has_iff] at *
  omega

variable (valid : L.Valid)
include valid

theorem locate (s : Cell) (own : q ∈ L.frame.own) : L.slot (L.place s q) = s ∧ L.twin (L.place s q) = q := by
  have : L.place s q - L.shift = L.frame.origin s + q := by ext <;> simp [place] <;> omega
  simpa only [slot, twin, this] using Tiling.locate valid.frame.proper s own

theorem twin_own (c : Cell) : L.twin c ∈ L.frame.own := Tiling.twin_mem_own valid.frame.proper _

theorem exists_place (c : Cell) : ∃ s, ∃ q ∈ L.frame.own, c = L.place s q :=
  ⟨_, _, twin_own valid c, (L.place_twin c).symm⟩

theorem ground_place (s q : Cell) :
    L.frame.rule.kind (L.place s q) = L.frame.rule.kind q ∧ L.frame.flagged (L.place s q) = L.frame.flagged q :=
  Prod.ext_iff.mp (((valid.frame.keeps.2 _ _) _).trans (valid.frame.keeps.1 s q))

theorem own_within (inside : L.inside s = true) (own : q ∈ L.frame.own) :
    within L.width L.height (L.place s q) = true :=
  place_within inside (Frame.has_of_pictured (valid.frame.pictured own))

theorem inside_of_ne_blank (busy : L.tile s ≠ L.frame.blank) : L.inside s = true := by
  simpa using (valid.roomy s).resolve_left busy here (by decide)

theorem blank_of_outside (outside : ¬L.inside s = true) : L.tile s = L.frame.blank :=
  Classical.byContradiction fun busy => outside (inside_of_ne_blank valid busy)

theorem square_own (inside : L.inside s = true) (own : q ∈ L.frame.own) :
    L.square (L.place s q) = L.frame.square (L.tile s).picture q := by
  simp [square, locate valid s own, inside]

theorem square_outside (outside : ¬L.inside s = true) (own : q ∈ L.frame.own) :
    L.square (L.place s q) = (L.frame.rule.scene L.width L.height L.frame.flagged (L.place s q)).exposed := by
  simp [square, locate valid s own, outside]

theorem mines_own (s : Cell) (own : q ∈ L.frame.own) :
    L.mines choice (L.place s q) = (within L.width L.height (L.place s q) && L.frame.mine (choice s) q) := by
  simp [mines, locate valid s own]

/-- Round each tile, the mines are those of its own case. -/
theorem mines_pictured (chosen : L.Chooses choice) (s : Cell) (pictured : L.frame.pictured q = true) :
    L.mines choice (L.place s q) = (within L.width L.height (L.place s q) && L.frame.mine (choice s) q) := by
  rcases valid.frame.own_or_halo pictured with own | halo
  · exact mines_own valid s own
  have matching := fun s => ((valid.sound s).2.2.1 _ (chosen.mem s)).1.2 q halo
  rw [place_halo, mines_own valid _ (Tiling.twin_mem_own valid.frame.proper q), (matching _).2,
    (matching s).1, valid.matched.at, chosen.agree.at]

theorem scene_inside (chosen : L.Chooses choice) (inside : L.inside s = true) (own : q ∈ L.frame.own) :
    L.frame.rule.scene L.width L.height (L.mines choice) (L.place s q) = L.frame.scene (choice s) q := by
  rw [Rule.scene, (ground_place valid s q).1]
  refine Kind.scene_congr fun step read => ?_
  have pictured := valid.frame.reads own read
  simp [place_add, mines_pictured valid chosen s pictured, place_within inside (Frame.has_of_pictured pictured)]

theorem mine_outside (outside : ¬L.inside s = true) {case : Case} (mem : case ∈ (L.tile s).cases)
    (pictured : L.frame.pictured q = true) : L.frame.mine case q = L.frame.flagged (L.place s q) := by
  rw [blank_of_outside valid outside] at mem
  rw [(ground_place valid s q).2]
  exact valid.frame.blank.2.2 _ mem q (Box.mem_cells (Frame.has_of_pictured pictured)) pictured

theorem scene_outside (chosen : L.Chooses choice) (outside : ¬L.inside s = true) (own : q ∈ L.frame.own) :
    L.frame.rule.scene L.width L.height (L.mines choice) (L.place s q) =
      L.frame.rule.scene L.width L.height L.frame.flagged (L.place s q) := by
  refine Kind.scene_congr fun step read => ?_
  have pictured := valid.frame.reads own ((ground_place valid s q).1 ▸ read)
  rw [place_add, mines_pictured valid chosen s pictured, mine_outside valid outside (chosen.mem s) pictured]
  cases within L.width L.height (L.place s (q + step)) <;> rfl

/-- What holds of each scene of the tiles and of the rim holds all over the board. -/
theorem every_scene (chosen : L.Chooses choice) (property : Scene → Square → Prop)
    (tiles : ∀ s, ∀ q ∈ L.frame.own, property (L.frame.scene (choice s) q) (L.frame.square (L.tile s).picture q))
    (rim : ∀ c ∈ rectangle (3 * L.frame.unit) (3 * L.frame.unit),
      property (L.frame.rimScene c) (L.frame.rimScene c).exposed) :
    ∀ c ∈ L.position.cells, property (L.frame.rule.scene L.width L.height (L.mines choice) c) (L.square c) := by
  intro c onBoard
  obtain ⟨s, q, own, rfl⟩ := exists_place valid c
  by_cases inside : L.inside s = true
  · rw [scene_inside valid chosen inside own, square_own valid inside own]
    exact tiles s q own
  · obtain ⟨like, small, same⟩ := valid.frame.like_rim valid.large.1 valid.large.2 onBoard
    rw [scene_outside valid chosen inside own, square_outside valid inside own, width, height, same]
    exact rim like small

omit valid in
theorem mines_onBoard (c : Cell) (mine : L.mines choice c = true) : c ∈ L.position.cells :=
  within_iff.mp (Bool.and_eq_true_iff.mp mine).1

theorem firstCase_mem (s : Cell) : (L.tile s).firstCase ∈ (L.tile s).cases := by
  have := (valid.sound s).1
  cases h : (L.tile s).cases <;> simp_all [Tile.firstCase]

/-- Balanced tiles give each choice the same total. -/
theorem total_eq (counted : L.counted = true) (mem : ∀ s, choice s ∈ (L.tile s).cases) :
    L.position.cells.countP (L.mines choice) = L.total := by
  refine countP_eq_of_parts L.slot fun s => ?_
  by_cases inside : L.inside s = true
  · have cells : (L.position.cells.filter (L.slot · = s)).Perm (L.frame.own.map (L.place s)) := by
      refine (List.perm_ext_iff_of_nodup ((nodup_rectangle ..).filter _)
        (nodup_map L.frame.nodup_own fun a ha b hb same => ?_)).mpr fun c => ?_
      · rw [← (locate valid s ha).2, same, (locate valid s hb).2]
      · simp only [List.mem_filter, decide_eq_true_eq, List.mem_map]
        constructor
        · rintro ⟨_, rfl⟩; exact ⟨_, twin_own valid c, L.place_twin c⟩
        · rintro ⟨q, own, rfl⟩; exact ⟨within_iff.mp (own_within valid inside own), (locate valid s own).1⟩
    have count : ∀ choice, (L.position.cells.filter (L.slot · = s)).countP (L.mines choice) =
        L.frame.own.countP (L.frame.mine (choice s)) := fun choice => by
      rw [cells.countP_eq, List.countP_map]
      exact List.countP_congr fun q own => by simp [mines_own valid s own, own_within valid inside own]
    rw [count, count]
    exact valid.balanced counted s _ (mem s)
  · refine List.countP_congr fun c hc => ?_
    obtain rfl : L.slot c = s := by simpa using (List.mem_filter.mp hc).2
    have pictured := valid.frame.pictured (twin_own valid c)
    simp only [mines, mine_outside valid inside (mem _) pictured,
      mine_outside valid inside (firstCase_mem valid _) pictured]

/-- **The composition lemma, one way.** Cases that agree are a layout. -/
theorem isLayout (chosen : L.Chooses choice) : IsLayout L.frame.rule L.position (L.mines choice) := by
  refine isLayout_of_scenes mines_onBoard
    (every_scene valid chosen (fun scene square => scene.allows square = true) ?_ ?_) fun total shown => ?_
  · exact fun s => valid.frame.everyScene ((valid.sound s).2.2.1 _ (chosen.mem s)).2
  · exact fun c small => (valid.frame.rim.2 c small).2
  · cases counted : L.counted <;> simp [position, counted] at shown
    exact shown ▸ total_eq valid counted chosen.mem

end Floor

end Minesweeper
