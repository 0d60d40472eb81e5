import Proof.Floor

/-! Every layout of an arrangement of tiles is a choice of cases that agree. -/

namespace Minesweeper.Floor

variable {L : Floor} {s q : Cell} {mines : Cell → Bool} {known : Known} (valid : L.Valid)
include valid

/-- The board looks like a tile's picture all round that tile. -/
theorem square_pictured (busy : L.tile s ≠ L.frame.blank) (pictured : L.frame.pictured q = true) :
    (L.frame.square (L.tile s).picture q).StandsFor (L.square (L.place s q)) := by
  rcases valid.frame.own_or_halo pictured with own | halo
  · rw [square_own valid (inside_of_ne_blank valid busy) own]
    cases L.frame.square (L.tile s).picture q <;> simp [Square.StandsFor]
  have inside := (valid.roomy s).resolve_left busy _ (valid.frame.near halo)
  rw [place_halo, square_own valid inside (Tiling.twin_mem_own valid.frame.proper q),
    ((valid.sound s).2.1 q halo).1, ← valid.matched.at]
  exact ((valid.sound _).2.1 q halo).2

theorem place_mem (busy : L.tile s ≠ L.frame.blank) (has : L.frame.box.has q = true) :
    L.place s q ∈ L.position.cells := within_iff.mp (place_within (inside_of_ne_blank valid busy) has)

variable (layout : IsLayout L.frame.rule L.position mines)
include layout

section Search

variable (busy : L.tile s ≠ L.frame.blank) (fits : known.Fits fun i => mines (L.place s (L.frame.box.cellAt i)))
include busy fits

theorem decided_right {value : Bool} (decided : L.frame.decided (L.tile s) known q = some value) :
    L.frame.pictured q = true ∧ mines (L.place s q) = value := by
  unfold Frame.decided at decided
  cases pictured : L.frame.pictured q <;> simp only [pictured, cond_true, cond_false, reduceCtorEq] at decided
  have has := Frame.has_of_pictured pictured
  have stands := square_pictured valid busy pictured
  have flags := layout.flags _ (place_mem valid busy has)
  have clues := layout.clues _ (place_mem valid busy has)
  have guessed := fits (L.frame.box.index q)
  simp only [Box.cellAt_index has, position] at guessed flags clues
  refine ⟨rfl, ?_⟩
  split at decided <;> rename_i square <;> rw [square] at stands
  · cases decided; exact flags (by simpa [Square.StandsFor, eq_comm] using stands)
  · cases decided
    cases actual : L.square (L.place s q) <;> simp [actual, Square.StandsFor] at stands
    exact (clues _ actual).1
  · have := guessed true; have := guessed false; grind

theorem window_right {steps : List Cell} {seen : List Bool}
    (window : L.frame.window (L.tile s) known q steps = some seen) :
    steps.map (fun step => mines (L.place s q + step)) = seen ∧
      ∀ step ∈ steps, L.place s q + step ∈ L.position.cells := by
  induction steps generalizing seen with
  | nil => simpa [Frame.window] using window
  | cons step steps ih =>
    simp only [Frame.window, Option.bind_eq_some_iff, Option.map_eq_some_iff] at window
    obtain ⟨mine, decided, rest, window, rfl⟩ := window
    have ⟨pictured, right⟩ := decided_right valid layout busy fits decided
    have onBoard := place_mem valid busy (Frame.has_of_pictured pictured)
    rw [← place_add] at right onBoard
    exact ⟨by simp [right, (ih window).1], List.forall_mem_cons.mpr ⟨onBoard, (ih window).2⟩⟩

theorem unbroken (broken : L.frame.broken (L.tile s) known q = true) : False := by
  simp only [Frame.broken, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq, Option.any_eq_true,
    List.any_eq_true] at broken
  have kind := (ground_place valid s q).1
  rcases broken with ⟨decided, seen, window, wrong⟩ | ⟨has, ban, mem, seen, window, forbidden⟩
  · have ⟨pictured, safe⟩ := decided_right valid layout busy fits decided
    have onBoard := place_mem valid busy (Frame.has_of_pictured pictured)
    have stands := square_pictured valid busy pictured
    have canShow := layout.canShow _ onBoard safe
    have clues := layout.clues _ onBoard
    simp only [Rule.clues, kind, (window_right valid layout busy fits window).1, position] at canShow clues
    generalize L.frame.square (L.tile s).picture q = drawn at stands wrong
    generalize L.square (L.place s q) = actual at stands clues
    cases drawn <;> cases actual <;> simp [Frame.misleads, Square.StandsFor, canShow] at stands wrong clues
    grind
  · obtain ⟨rfl, onBoard⟩ := window_right valid layout busy fits window
    have allowed := layout.bans _ (place_mem valid busy has) ban (kind ▸ mem)
    rw [List.map_congr_left fun step h => if_pos (onBoard step h)] at allowed
    simp [Function.comp_def, allowed] at forbidden

end Search

/-- A cell that is not covered is as each case of its tile has it. -/
theorem mines_uncovered {case : Case} (mem : case ∈ (L.tile s).cases) (own : q ∈ L.frame.own)
    (shown : L.frame.square (L.tile s).picture q ≠ .covered) (onBoard : L.place s q ∈ L.position.cells) :
    mines (L.place s q) = L.frame.mine case q := by
  have flags := layout.flags _ onBoard
  have clues := layout.clues _ onBoard
  simp only [position] at flags clues
  by_cases inside : L.inside s = true
  · have allowed := valid.frame.everyScene ((valid.sound s).2.2.1 _ mem).2 q own
    rw [square_own valid inside own] at flags clues
    cases square : L.frame.square (L.tile s).picture q <;>
      simp [square, Scene.allows, Frame.scene, Kind.scene] at allowed shown flags clues <;>
      simp [allowed, flags, clues]
  · have within : within L.width L.height (L.place s q) = true := within_iff.mpr onBoard
    rw [mine_outside valid inside mem (valid.frame.pictured own)]
    rw [square_outside valid inside own] at flags clues
    cases flagged : L.frame.flagged (L.place s q) <;>
      simp [Scene.exposed, Rule.scene, Kind.scene, within, flagged] at flags clues <;> simp [*]

/-- Each tile is in a case, which a cell beyond its east and south ports bears out. -/
theorem exists_case (s : Cell) : ∃ case ∈ (L.tile s).cases,
    (∀ q ∈ L.frame.own, L.place s q ∈ L.position.cells → mines (L.place s q) = L.frame.mine case q) ∧
    ∀ side ∈ [east, south], (L.tile s).ports.at side = true → ∃ q ∈ L.frame.halo, L.frame.slot q = side ∧
      L.frame.box.bit (L.frame.beyond true true) q ≠ L.frame.box.bit (L.frame.beyond true false) q ∧
      L.place s q ∈ L.position.cells ∧ mines (L.place s q) = L.frame.mine case q := by
  by_cases blank : L.tile s = L.frame.blank
  · refine ⟨_, firstCase_mem valid s, fun q own =>
      mines_uncovered valid layout (firstCase_mem valid s) own (blank ▸ valid.frame.blank.2.1 q own), ?_⟩
    simp [blank, valid.frame.blank.1, Sides.at, Sides.none]
  obtain ⟨known, fits, accepted⟩ := search_complete (valid.sound s).2.2.2
    (fun i => mines (L.place s (L.frame.box.cellAt i))) fun _ _ fits => unbroken valid layout blank fits
  simp only [Frame.accepted, List.any_eq_true, List.all_eq_true, Bool.and_eq_true, Bool.or_eq_true,
    beq_iff_eq, bne_iff_ne, Frame.wireCells, List.mem_filter] at accepted
  obtain ⟨case, mem, searched, ports⟩ := accepted
  refine ⟨case, mem, fun q own => ?_, fun side h port => ?_⟩
  · by_cases covered : L.frame.square (L.tile s).picture q = .covered
    · have := fits _ _ (searched q (Frame.mem_covered.mpr ⟨own, covered⟩))
      exact fun _ => by simpa only [Box.cellAt_index (Frame.has_of_pictured (valid.frame.pictured own))] using this
    · exact mines_uncovered valid layout mem own covered
  obtain ⟨q, ⟨halo, slot, wire⟩, decided⟩ := (ports side h).resolve_left (by simp [port])
  have ⟨pictured, right⟩ := decided_right valid layout blank fits decided
  exact ⟨q, halo, slot, wire, place_mem valid blank (Frame.has_of_pictured pictured), right⟩

/-- **The composition lemma, the other way.** -/
theorem exists_choice : ∃ choice, L.Chooses choice ∧ mines = L.mines choice := by
  obtain ⟨choice, spec⟩ := Classical.skolem.mp (exists_case valid layout)
  have matching := fun s => ((valid.sound s).2.2.1 _ (spec s).1).1
  have facing : ∀ s, ∀ side ∈ [east, south],
      (choice s).levels.at side = (choice (s + side)).levels.at (-side) := by
    intro s side mem
    have ports := valid.matched.at s side
    cases port : (L.tile s).ports.at side <;> simp only [port] at ports
    · rw [(matching s).1 side (by grind) port, (matching _).1 (-side) (by grind) ports]
    obtain ⟨q, halo, rfl, wire, onBoard, right⟩ := (spec s).2.2 side mem port
    rw [place_halo] at onBoard right
    rw [(spec _).2.1 _ (Tiling.twin_mem_own valid.frame.proper q) onBoard, ((matching _).2 q halo).2,
      ((matching s).2 q halo).1, port, ports] at right
    generalize (choice s).levels.at _ = a, (choice _).levels.at (-_) = b at right
    cases a <;> cases b <;> first | rfl | exact absurd right wire | exact absurd right.symm wire
  refine ⟨choice, ⟨fun s => (spec s).1, fun s => ⟨facing s east (by simp), facing s south (by simp)⟩⟩, ?_⟩
  funext c
  obtain ⟨s, q, own, rfl⟩ := exists_place valid c
  rw [mines_own valid s own]
  cases within : within L.width L.height (L.place s q)
  · exact Bool.eq_false_iff.mpr fun mine => by
      simp [show Minesweeper.within L.width L.height _ = true from within_iff.mpr (layout.onBoard _ mine)] at within
  · exact (spec s).2.1 q own (within_iff.mp within)

end Minesweeper.Floor
