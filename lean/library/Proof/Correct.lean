import Proof.Board
import Proof.Composition
import Proof.Realise

/-! The board of a design realises it. -/

namespace Minesweeper.TileSet

variable {T : TileSet} {d : Design} {u v : Nat → Bool} (valid : T.Valid) (proper : d.Proper)
include valid

theorem layout_own {s q : Cell} (inside : (T.floor d).inside s = true) (own : q ∈ T.frame.own) :
    T.layout d v ((T.floor d).place s q) = T.frame.mine (T.choice d v s) q := by
  rw [layout, Floor.mines_own (floor_valid valid d) s own, Floor.own_within (floor_valid valid d) inside own]
  rfl

/-- The covered cells of the board are those of its tiles. -/
theorem covered_iff {s q : Cell} (own : q ∈ T.frame.own) : (T.board d).Covered ((T.floor d).place s q) ↔
    T.frame.square ((T.floor d).tile s).picture q = .covered := by
  have floor := floor_valid valid d
  by_cases inside : (T.floor d).inside s = true
  · exact (and_iff_right (within_iff.mp (Floor.own_within floor inside own))).trans
      (Floor.square_own floor inside own ▸ Iff.rfl)
  · refine iff_of_false (fun covered => ?_) ?_
    · exact Scene.exposed_ne_covered _ ((Floor.square_outside floor inside own).symm.trans covered.2)
    · exact Floor.blank_of_outside floor inside ▸ valid.frame.blank.2.1 q own

theorem inside_of_covered {s q : Cell} (own : q ∈ T.frame.own)
    (covered : T.frame.square ((T.floor d).tile s).picture q = .covered) : (T.floor d).inside s = true :=
  Floor.inside_of_ne_blank (floor_valid valid d) fun blank => valid.frame.blank.2.1 q own (by rwa [blank] at covered)

include proper

theorem choice_spec (solves : d.Solves v) (s : Cell) : T.choice d v s ∈ ((T.floor d).tile s).cases ∧
    (T.choice d v s).levels = T.expand d.entry (d.wiring v) s :=
  Tile.caseFor_spec (expand_mem valid.universal (d.allows_wiring proper solves) s)

theorem chooses (solves : d.Solves v) : (T.floor d).Chooses (T.choice d v) where
  mem s := (choice_spec valid proper solves s).1
  agree := by
    simp only [fun s => (choice_spec valid proper solves s).2]
    exact (expand_agree valid.universal (d.allows_wiring proper solves)).mpr (agree_sidesOf _ _)

theorem isLayout (solves : d.Solves v) : IsLayout T.frame.rule (T.board d) (T.layout d v) :=
  Floor.isLayout (floor_valid valid d) (chooses valid proper solves)

theorem exists_solution {mines : Cell → Bool} (fits : IsLayout T.frame.rule (T.board d) mines) :
    ∃ v, d.Solves v ∧ (T.Parsimonious → mines = T.layout d v) := by
  obtain ⟨choice, chosen, rfl⟩ := Floor.exists_choice (floor_valid valid d) fits
  obtain ⟨outer, allowed, levels⟩ := exists_outer valid.universal (entry := d.entry) chosen.agree
    fun s => List.mem_map_of_mem (chosen.mem s)
  obtain ⟨v, solves, rfl⟩ := d.exists_solution proper
    ((expand_agree valid.universal allowed).mp (levels ▸ chosen.agree)) allowed
  refine ⟨v, solves, fun parsimonious => congrArg _ (funext fun s => ?_)⟩
  rw [TileSet.choice, ← levels]
  exact (parsimonious.arranged d s _ (chosen.mem s)).1.symm

theorem choice_eq (parsimonious : T.Parsimonious) (hu : d.Solves u) (hv : d.Solves v)
    (same : T.layout d u = T.layout d v) (s : Cell) : T.choice d u s = T.choice d v s := by
  have floor := floor_valid valid d
  have mu := (choice_spec valid proper hu s).1
  have mv := (choice_spec valid proper hv s).1
  refine ((parsimonious.arranged d s _ mu).2 _ mv).resolve_right fun ⟨q, covered, differs⟩ => differs ?_
  have own := (Frame.mem_covered.mp covered).1
  by_cases inside : (T.floor d).inside s = true
  · rw [← layout_own valid inside own, same, layout_own valid inside own]
  · exact (Floor.mine_outside floor inside mu (valid.frame.pictured own)).trans
      (Floor.mine_outside floor inside mv (valid.frame.pictured own)).symm

theorem realises (parsimonious : T.Parsimonious) :
    Realises T.frame.rule (T.board d) d (T.layout d) where
  isLayout _ := isLayout valid proper
  onto _ fits := (exists_solution valid proper fits).imp fun _ h => ⟨h.1, h.2 parsimonious⟩
  eq_iff u v hu hv := by
    refine ⟨fun same i small => ?_, fun same => by unfold layout choice; rw [(d.wiring_eq_iff proper).mpr same]⟩
    have := congrArg (·.levels.north) (choice_eq valid proper parsimonious hu hv same (T.place ⟨i, 0⟩ ⟨T.axis.x, 0⟩))
    simp only [choice_spec valid proper hu, choice_spec valid proper hv,
      expand_north valid.universal (d.allows_wiring proper hu),
      expand_north valid.universal (d.allows_wiring proper hv)] at this
    simpa [Design.wiring, sidesOf, within, small] using this

theorem clues_own {s q : Cell} (solves : d.Solves v) (inside : (T.floor d).inside s = true) (own : q ∈ T.frame.own) :
    T.frame.rule.clues (T.layout d v) ((T.floor d).place s q) = (T.frame.scene (T.choice d v s) q).clues :=
  congrArg Scene.clues ((Rule.scene_eq (isLayout valid proper solves).onBoard _).symm.trans
    (Floor.scene_inside (floor_valid valid d) (chooses valid proper solves) inside own))

/-- A peek tile stands in a peek block, and is wired to that block's row and column. -/
theorem peek_levels (peeks : T.PeeksPlaced) {b q : Cell} (mem : q ∈ T.slots) {peek : Peek}
    (isPeek : peek ∈ ((T.floor d).tile (T.place b q)).peek) : d.entry b = .peek ∧ ∀ v, d.Solves v →
      (T.choice d v (T.place b q)).levels.at peek.guard = (d.wiring v b).west ∧
      (T.choice d v (T.place b q)).levels.at peek.shown = (d.wiring v b).north := by
  have ⟨entry, wired⟩ := peeks (d.entry b) (Entry.mem_all _) q mem peek
    (by simpa only [floor, arrange, flatten_place _ b mem] using isPeek)
  refine ⟨entry, fun v solves => ?_⟩
  rw [(choice_spec valid proper solves _).2, expand, flatten_place _ b mem]
  exact wired _ (Entry.mem_rows.mpr (d.allows_wiring proper solves b))

theorem discreet (quiet : T.Silent) : Discreet T.frame.rule (T.board d) d (T.layout d) := by
  intro c covered u v hu hv safeU safeV
  obtain ⟨s, q, own, rfl⟩ := Floor.exists_place (floor_valid valid d) c
  rw [covered_iff valid own] at covered
  have inside := inside_of_covered valid own covered
  have ⟨silent, tells⟩ := quiet.1.arranged d s
  simp only [layout_own valid inside own, clues_own valid proper hu inside own,
    clues_own valid proper hv inside own] at *
  refine (silent q (Frame.mem_covered.mpr ⟨own, covered⟩) _ (choice_spec valid proper hu s).1 safeU
    _ (choice_spec valid proper hv s).1 safeV).imp_right ?_
  rintro ⟨peek, isPeek, differs, level, rfl⟩
  obtain ⟨b, r, mem, rfl⟩ := exists_place valid.universal s
  have ⟨entry, levels⟩ := peek_levels valid proper quiet.2 mem isPeek
  obtain ⟨guard, shown, row, wires⟩ := d.peek_of_entry entry
  refine ⟨guard, shown, row, by simpa only [levels u hu, levels v hv, wires] using differs, level, fun w hw safe => ?_⟩
  simpa only [levels w hw, wires] using
    ((tells peek isPeek level).2.2 _ (choice_spec valid proper hw _).1).1.mp safe

theorem plays (playable : T.Playable) : Plays T.frame.rule (T.board d) d (T.layout d) where
  toRealises := realises valid proper playable.parsimonious
  counted := hasCounter playable.counted (fun _ => d) ⟨0, [], []⟩
  silent := discreet valid proper playable.silent
  tells guard shown row level := by
    obtain ⟨b, entry, wires⟩ := d.entry_of_peek proper row
    obtain ⟨r, mem, some⟩ := playable.peek
    obtain ⟨peek, found⟩ := Option.isSome_iff_exists.mp some
    have isPeek : peek ∈ ((T.floor d).tile (T.place b r)).peek := by
      simpa [floor, arrange, flatten_place _ b mem, entry] using found
    have levels := (peek_levels valid proper playable.silent.2 mem isPeek).2
    simp only [wires] at levels
    have ⟨own, covered, tells⟩ := (playable.silent.1.arranged d _).2 peek isPeek level
    have inside := inside_of_covered valid own covered
    refine ⟨_, (covered_iff valid own).mpr covered, fun u hu guardU => ?_⟩
    have ⟨safe, parts⟩ := tells _ (choice_spec valid proper hu _).1
    rw [layout_own valid inside own, clues_own valid proper hu inside own]
    refine ⟨safe.mpr ((levels u hu).1.trans guardU), fun v hv guardV => ?_⟩
    rw [clues_own valid proper hv inside own, ← (levels u hu).2, ← (levels v hv).2]
    exact parts _ (choice_spec valid proper hv _).1 ((levels u hu).1.trans guardU) ((levels v hv).1.trans guardV)

end Minesweeper.TileSet
