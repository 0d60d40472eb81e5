import Proof.Inference

/-! Boards show no clue that their tiles and rim do not. -/

namespace Minesweeper

def Scene.Within (scene : Scene) (square : Square) (listed : List Nat) : Prop :=
  (scene.mine = false → ∀ n ∈ scene.clues, n ∈ listed) ∧ square ∈ .covered :: .flag :: listed.map .clue
deriving Decidable

namespace TileSet

def KeepsTo (T : TileSet) (listed : List Nat) : Prop :=
  T.EveryTile (fun tile => ∀ case ∈ tile.cases, T.frame.everyScene tile (·.Within · listed) case = true) ∧
  ∀ c ∈ rectangle (3 * T.frame.unit) (3 * T.frame.unit),
    (T.frame.rimScene c).Within (T.frame.rimScene c).exposed listed
deriving Decidable

variable {T : TileSet} {listed : List Nat} (valid : T.Valid) (keeps : T.KeepsTo listed)
include valid keeps

theorem showsOnly (design : Circuit → Design) : ShowsOnly T.frame.rule (fun f => T.board (design f)) listed := by
  intro f c onBoard
  have floor := floor_valid valid (design f)
  have tiles := fun s case mem q own =>
    of_decide_eq_true (valid.frame.everyScene (keeps.1.arranged (design f) s case mem) q own)
  refine ⟨fun n clue => ?_, fun mines fits safe => ?_⟩
  · suffices (T.floor (design f)).square c ∈ .covered :: .flag :: listed.map .clue by
      simpa [show (T.floor (design f)).square c = .clue n from clue] using this
    obtain ⟨s, q, own, rfl⟩ := Floor.exists_place floor c
    by_cases inside : (T.floor (design f)).inside s = true
    · exact Floor.square_own floor inside own ▸ (tiles s _ (Floor.firstCase_mem floor s) q own).2
    · obtain ⟨like, small, same⟩ := floor.frame.like_rim floor.large.1 floor.large.2 onBoard
      rw [Floor.square_outside floor inside own, Floor.width, Floor.height, same]
      exact (keeps.2 like small).2
  · obtain ⟨choice, chosen, rfl⟩ := Floor.exists_choice floor fits
    have := (Floor.every_scene floor chosen (·.Within · listed) (fun s => tiles s _ (chosen.mem s)) keeps.2 c onBoard).1
    exact (congrArg (fun scene => scene.mine = false → ∀ n ∈ scene.clues, n ∈ listed)
      (Rule.scene_eq fits.onBoard c)).mp this safe

theorem inference_showsOnly : ShowsOnly T.frame.rule T.inferenceBoard listed := by
  intro f c onBoard
  have ⟨opened, safe⟩ := showsOnly valid keeps inferenceDesign f c onBoard
  refine ⟨fun n clue => ?_, fun mines fits => safe mines fits.of_settle⟩
  have fits : IsLayout _ _ (T.excused f) := isLayout valid (inferenceDesign_proper f) (all_true_solves f)
  have := fun h => safe _ fits h _ (fits.head_mem onBoard h)
  have := opened n
  simp only [inferenceBoard, Position.settle] at clue
  grind

end TileSet

end Minesweeper
