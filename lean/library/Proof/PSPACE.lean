import Proof.Coin
import Proof.Correct
import Proof.Quantifiers

/-! Best play is PSPACE-hard.

The player chooses `yᵢ` by guessing it, and so sees key `i`. Lock `i` guards the universal `xᵢ`. The output
guards the verdict. A strategy wins at most one layout for each *sight* of the universals, keys and
verdict, and the sights are the share 2⁻ᵉ of the layouts. To win them all it must never guess a lock, so
it chooses in order; and where the verdict is true, its choices satisfy the formula. -/

namespace Minesweeper

def pspacePeeks (f : Circuit) (e : Nat) : List (Nat × Nat) :=
  (f.out, f.verdict) :: ((List.range e).map (fun i => (2 * i, f.key i)) ++
    (List.range e).map fun i => (f.lock e i, 2 * i + 1))

def pspaceDesign (f : Circuit) (e : Nat) : Design := f.coinDesign e (pspacePeeks f e)

def TileSet.pspaceBoard (T : TileSet) (f : Circuit) : Position := T.board (pspaceDesign f (f.inputs / 2))

open Circuit

variable {f : Circuit} {e : Nat}

theorem pspaceDesign_proper (even : f.inputs = 2 * e) : (pspaceDesign f e).Proper :=
  coinDesign_proper <| by
    have := f.size_eq
    simp only [pspacePeeks, List.forall_mem_cons, List.forall_mem_append, List.forall_mem_map, List.mem_range,
      Row.Proper, verdict, key, lock]
    refine ⟨?_, fun _ _ => ?_, fun _ _ => ?_⟩ <;> omega

theorem pspace_blind {set : Draw → Prop} : Blind (pspaceDesign f e) (f.coinSignal e) set ↔
    (Steady (f.coinSignal e) set f.out → Steady (f.coinSignal e) set f.verdict) ∧
    (∀ i < e, Steady (f.coinSignal e) set (2 * i) → Steady (f.coinSignal e) set (f.key i)) ∧
    (∀ i < e, Steady (f.coinSignal e) set (f.lock e i) → Steady (f.coinSignal e) set (2 * i + 1)) := by
  simp only [Blind, pspaceDesign, coinDesign_peek]
  refine (Prod.forall (p := fun peek => peek ∈ _ → Steady _ set peek.1 → Steady _ set peek.2)).symm.trans ?_
  simp only [pspacePeeks, List.forall_mem_cons, List.forall_mem_append, List.forall_mem_map, List.mem_range]

/-- If the formula is true, the player wins one layout for each value of the universals, keys and coin. -/
theorem winnable_of_chooser (even : f.inputs = 2 * e) {play : (Nat → Bool) → List Bool}
    (chooser : Chooser f.value e play) : ∃ ws ⊆ draws f.inputs e, ws.Nodup ∧ ws.length = (draws e e).length ∧
      Winnable (pspaceDesign f e) (f.coinSignal e) ws := by
  let played (o : Draw) : Draw := (play (o.1.getD · false), o.2)
  have length : ∀ o, (played o).1.length = f.inputs := fun _ => even ▸ chooser.length _
  have input : ∀ o, ∀ i < 2 * e, f.coinSignal e (played o) i = (play (o.1.getD · false)).getD i false :=
    fun o i h => coinSignal_input (length o) (by omega)
  have universal : ∀ o, ∀ i < e, f.coinSignal e (played o) (2 * i + 1) = o.1.getD i false := fun o i h =>
    (input o _ (by omega)).trans (chooser.universal _ i h)
  refine ⟨(draws e e).map played, List.forall_mem_map.mpr fun o mem => mem_draws.mpr ⟨length o, (mem_draws.mp mem).2⟩,
    nodup_map (nodup_draws ..) fun a ha b hb same => ?_, List.length_map _, fun set subset blind => ?_⟩
  · exact Prod.ext (bits_ext (mem_draws.mp ha).1 (mem_draws.mp hb).1 fun i h => by
      rw [← universal a i h, same, universal b i h]) (Prod.ext_iff.mp same).2
  have ⟨verdict, keys, locks⟩ := pspace_blind.mp blind
  have both : ∀ {claim : Draw → Draw → Prop}, (∀ a ∈ draws e e, ∀ b ∈ draws e e, set (played a) → set (played b) →
      claim (played a) (played b)) → ∀ a b, set a → set b → claim a b := fun holds a b ha hb => by
    obtain ⟨a, ma, rfl⟩ := List.mem_map.mp (subset a ha)
    obtain ⟨b, mb, rfl⟩ := List.mem_map.mp (subset b hb)
    exact holds a ma b mb ha hb
  have rounds : ∀ i < e, Steady (f.coinSignal e) set (f.key i) ∧ Steady (f.coinSignal e) set (2 * i + 1) := by
    intro i
    induction i using Nat.strongRecOn with | ind i ih =>
    intro h
    have key := keys i h <| both fun a _ b _ ha hb => by
      rw [input a _ (by omega), input b _ (by omega)]
      refine chooser.causal _ _ i h fun j before => ?_
      rw [← universal a j (by omega), ← universal b j (by omega), (ih j before (by omega)).2 _ _ ha hb]
    refine ⟨key, locks i h fun a b ha hb => ?_⟩
    rw [coinSignal_lock, coinSignal_lock]
    refine unlocked_congr fun j upTo => ?_
    rw [← coinSignal_key (f := f) (e := e) (by omega), ← coinSignal_key (f := f) (e := e) (by omega)]
    rcases Nat.lt_or_eq_of_le upTo with before | rfl
    · exact (ih j before (by omega)).1 a b ha hb
    · exact key a b ha hb
  have true : ∀ o, f.value (played o).1 = true := fun _ => chooser.satisfies _
  have coin := verdict <| both fun a _ b _ _ _ => by
    rw [coinSignal_out (length a), coinSignal_out (length b), true, true]
  refine both fun a ma b mb ha hb => congrArg played ?_
  rw [mem_draws] at ma mb
  refine Prod.ext (bits_ext ma.1 mb.1 fun i h => ?_) (Prod.ext (bits_ext ma.2 mb.2 fun i h => ?_) ?_)
  · rw [← universal a i h, ← universal b i h, (rounds i h).2 _ _ ha hb]
  · simpa only [coinSignal_key h] using (rounds i h).1 _ _ ha hb
  · simpa [coinSignal_verdict, true] using coin _ _ ha hb

/-- A layout has these universals, keys and verdict. -/
structure Sights (f : Circuit) (e : Nat) (x : Draw) (universals keys : Nat → Bool) (verdict : Bool) : Prop where
  universals : ∀ i < e, f.coinSignal e x (2 * i + 1) = universals i
  keys : ∀ i < e, f.coinSignal e x (f.key i) = keys i
  verdict : f.coinSignal e x f.verdict = verdict

/-- A player who wins as many layouts as there are sights wins one for each. -/
theorem every_sight {ws : List Draw} (nodup : ws.Nodup) (many : (draws e e).length ≤ ws.length)
    (winnable : Winnable (pspaceDesign f e) (f.coinSignal e) ws) (universals keys : Nat → Bool) :
    ∃ x ∈ ws, Sights f e x universals keys true := by
  let sight (x : Draw) : Draw := (firstBits e fun i => f.coinSignal e x (2 * i + 1),
    firstBits e fun i => f.coinSignal e x (f.key i), f.coinSignal e x f.verdict)
  have seen : ∀ {x universals keys verdict}, sight x = (firstBits e universals, firstBits e keys, verdict) →
      Sights f e x universals keys verdict := fun same => by
    simp only [sight, Prod.mk.injEq, firstBits, List.map_inj_left, List.mem_range] at same
    exact ⟨same.1, same.2.1, same.2.2⟩
  have distinct : (ws.map sight).Nodup := nodup_map nodup fun a ha b hb same =>
    winnable (fun x => x ∈ ws ∧ sight x = sight b) (fun _ h => h.1) (pspace_blind.mpr
      ⟨fun _ x y hx hy => (seen hx.2).verdict.trans (seen hy.2).verdict.symm,
        fun i h _ x y hx hy => ((seen hx.2).keys i h).trans ((seen hy.2).keys i h).symm,
        fun i h _ x y hx hy => ((seen hx.2).universals i h).trans ((seen hy.2).universals i h).symm⟩)
      a b ⟨ha, same⟩ ⟨hb, rfl⟩
  have all := subset_of_length_le (large := draws e e) distinct
    (List.forall_mem_map.mpr fun _ _ => by simp [mem_draws, sight]) (by simpa using many)
  obtain ⟨x, mem, same⟩ := List.mem_map.mp (@all (firstBits e universals, firstBits e keys, true) (by simp [mem_draws]))
  exact ⟨x, mem, seen same⟩

theorem lock_eq {x : Draw} {i : Nat} {universals keys : Nat → Bool} {verdict : Bool}
    (sights : Sights f e x universals keys verdict) (h : i < e) : f.coinSignal e x (f.lock e i) = unlocked keys i :=
  coinSignal_lock.trans (unlocked_congr fun j _ => (coinSignal_key (by omega)).symm.trans (sights.keys j (by omega)))

/-- Such a player has chosen `yᵢ` before learning key `i`, and so before learning any later universal. -/
theorem chooser_of_winnable (even : f.inputs = 2 * e) {ws : List Draw} (subset : ws ⊆ draws f.inputs e)
    (winnable : Winnable (pspaceDesign f e) (f.coinSignal e) ws)
    (every : ∀ universals keys, ∃ x ∈ ws, Sights f e x universals keys true) : ∃ play, Chooser f.value e play := by
  obtain ⟨won, spec⟩ := Classical.skolem.mp fun universals => every universals fun _ => false
  have length := fun x => (mem_draws.mp (subset (spec x).1)).1
  have input : ∀ x, ∀ i < 2 * e, (won x).1.getD i false = f.coinSignal e (won x) i := fun x i h =>
    (coinSignal_input (length x) (by omega)).symm
  refine ⟨fun x => (won x).1, fun x => even ▸ length x, fun x => ?_,
    fun x i h => (input x _ (by omega)).trans ((spec x).2.universals i h), fun x x' i h same => ?_⟩
  · exact (Bool.and_eq_true_iff.mp (coinSignal_verdict.symm.trans (spec x).2.verdict)).1
  -- The won layouts that look alike until key `i` is seen. Two of them differ in that key.
  let set (a : Draw) := a ∈ ws ∧ ∃ universals keys, Sights f e a universals keys true ∧
    (∀ j < i, universals j = x j) ∧ ∀ j, j ≠ i → keys j = false
  have first : set (won x) := ⟨(spec x).1, _, _, (spec x).2, by simp, by simp⟩
  have second : set (won x') := ⟨(spec x').1, _, _, (spec x').2, fun j h => (same j h).symm, by simp⟩
  obtain ⟨other, mem, sights⟩ := every x (· == i)
  have third : set other := ⟨mem, _, _, sights, by simp, by simp⟩
  rw [input x _ (by omega), input x' _ (by omega)]
  refine Classical.byContradiction fun varies => ?_
  have blind : Blind (pspaceDesign f e) (f.coinSignal e) set := by
    refine pspace_blind.mpr ⟨?_, fun j small steady => ?_, fun j small steady => ?_⟩
    · rintro _ a b ⟨_, _, _, ha, _⟩ ⟨_, _, _, hb, _⟩
      rw [ha.verdict, hb.verdict]
    · have : j ≠ i := by rintro rfl; exact varies (steady _ _ first second)
      rintro a b ⟨_, _, _, ha, _, keysA⟩ ⟨_, _, _, hb, _, keysB⟩
      rw [ha.keys j small, hb.keys j small, keysA j this, keysB j this]
    · have : j < i := Nat.lt_of_not_le fun later => by
        have locks := steady _ _ first third
        rw [lock_eq (spec x).2 small, lock_eq sights small, unlocked_iff.mpr fun _ _ => rfl] at locks
        simpa using unlocked_iff.mp locks.symm i later
      rintro a b ⟨_, _, _, ha, earlyA, _⟩ ⟨_, _, _, hb, earlyB, _⟩
      rw [ha.universals j small, hb.universals j small, earlyA j this, earlyB j this]
  have key := (spec x).2.keys i h
  rw [winnable set (fun _ h => h.1) blind _ _ first third, sights.keys i h] at key
  simp at key

theorem TileSet.pspace {T : TileSet} (valid : T.Valid) (playable : T.Playable) :
    PSPACE T.frame.rule T.pspaceBoard := by
  refine ⟨T.small 6 fun f => ?_, hasCounter playable.counted _, fun f e even => ?_⟩
  · have := f.length_rows; have := f.size_eq
    simp [pspaceDesign, coinDesign, pspacePeeks]; omega
  rw [pspaceBoard, show f.inputs / 2 = e by omega]
  have plays := plays valid (pspaceDesign_proper even) playable
  have listed := coinDesign_solutions f e (pspacePeeks f e)
  have total : (draws f.inputs e).length = 2 ^ e * (draws e e).length := by
    rw [length_draws, length_draws, even, Nat.two_mul, Nat.pow_add, Nat.mul_assoc]
  refine ⟨_, by simp [length_draws, Nat.pow_pos], plays.toRealises.count listed, ?_⟩
  simp only [total, Nat.mul_le_mul_left_iff (Nat.two_pow_pos e)]
  constructor
  · rintro ⟨strategy, won, scores, many⟩
    obtain ⟨ws, subset, nodup, rfl, winnable⟩ := plays.winnable_of_scores listed scores
    obtain ⟨_, chooser⟩ := chooser_of_winnable even subset winnable (every_sight nodup many winnable)
    exact chooser.quantified
  · intro holds
    obtain ⟨_, chooser⟩ := holds.chooser
    obtain ⟨ws, subset, nodup, length, winnable⟩ := winnable_of_chooser even chooser
    exact length ▸ plays.scores_of_winnable listed subset nodup winnable

end Minesweeper
