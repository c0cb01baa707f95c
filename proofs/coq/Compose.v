(* S4c. The errors of stages compose, for vectors in the maximum norm, with explicit Lipschitz constants. *)

From Coq Require Import Reals Lra Lia List.
Import ListNotations.
Open Scope R_scope.

Definition vector := nat -> R.

(* The first n coordinates differ by at most r. *)
Definition within (n : nat) (r : R) (x y : vector) : Prop := forall i, (i < n)%nat -> Rabs (x i - y i) <= r.

Record stage := {
  width : nat;                  (* of its output *)
  ideal : vector -> vector;     (* in real numbers *)
  computed : vector -> vector;  (* as the machine does it *)
  lipschitz : R;
  error : R
}.

Definition run (how : stage -> vector -> vector) (stages : list stage) (x : vector) : vector :=
  fold_left (fun v s => how s v) stages x.

Definition final_width (n : nat) (stages : list stage) : nat := fold_left (fun _ s => width s) stages n.

Definition stretches (n m : nat) (f : vector -> vector) (L : R) (x y : vector) : Prop :=
  forall r, 0 <= r -> within n r x y -> within m (L * r) (f x) (f y).

(* The constants need hold only at the points that the two runs visit: attention has no global one. *)
Fixpoint constants_hold (n : nat) (stages : list stage) (machine real : vector) : Prop :=
  match stages with
  | [] => True
  | s :: later =>
      0 <= lipschitz s /\ 0 <= error s /\
      stretches n (width s) (ideal s) (lipschitz s) machine real /\
      within (width s) (error s) (computed s machine) (ideal s machine) /\
      constants_hold (width s) later (computed s machine) (ideal s real)
  end.

Fixpoint gain (stages : list stage) : R :=
  match stages with [] => 1 | s :: later => lipschitz s * gain later end.

(* Each stage's own error, times the constants of all the stages after it. *)
Fixpoint total_error (stages : list stage) : R :=
  match stages with [] => 0 | s :: later => error s * gain later + total_error later end.

Lemma within_weaken n r r' x y : within n r x y -> r <= r' -> within n r' x y.
Proof. intros H Hr i Hi. specialize (H i Hi). lra. Qed.

Lemma within_triangle n r r' x y z : within n r x y -> within n r' y z -> within n (r + r') x z.
Proof.
  intros Hxy Hyz i Hi. specialize (Hxy i Hi). specialize (Hyz i Hi).
  replace (x i - z i) with (x i - y i + (y i - z i)) by ring. eapply Rle_trans; [apply Rabs_triang | lra].
Qed.

Theorem errors_compose stages : forall n r machine real,
  0 <= r -> within n r machine real -> constants_hold n stages machine real ->
  within (final_width n stages) (gain stages * r + total_error stages)
         (run computed stages machine) (run ideal stages real).
Proof.
  induction stages as [| s later IH]; intros n r machine real Hr Hnear Hconstants; simpl.
  - apply (within_weaken _ _ _ _ _ Hnear). lra.
  - destruct Hconstants as (HL & He & Hstretch & Herror & Hlater).
    apply within_weaken with (gain later * (error s + lipschitz s * r) + total_error later); [| lra].
    apply IH; [nra | | exact Hlater]. eapply within_triangle; [exact Herror | now apply Hstretch].
Qed.

Lemma small_constants e stages : Forall (fun s => 0 <= lipschitz s <= 1 /\ 0 <= error s <= e) stages ->
  0 <= gain stages <= 1 /\ total_error stages <= INR (length stages) * e.
Proof.
  induction 1; [simpl; lra |]. cbn [length gain total_error]. rewrite S_INR. nra.
Qed.

(* Only if no stage stretches does the error grow linearly with depth. *)
Theorem linear_growth n e stages x :
  constants_hold n stages x x ->
  Forall (fun s => 0 <= lipschitz s <= 1 /\ 0 <= error s <= e) stages ->
  within (final_width n stages) (INR (length stages) * e) (run computed stages x) (run ideal stages x).
Proof.
  intros Hconstants Hsmall. apply small_constants in Hsmall.
  eapply within_weaken; [apply (errors_compose stages n 0); [lra | | exact Hconstants] | lra].
  intros i _. rewrite Rminus_diag_eq, Rabs_R0; lra.
Qed.

(* Explicit constants. *)

Fixpoint sum (n : nat) (f : nat -> R) : R := match n with O => 0 | S k => sum k f + f k end.

Definition times (n : nat) (w : nat -> nat -> R) (x : vector) : vector := fun i => sum n (fun j => w i j * x j).

(* A matrix stretches by at most its largest absolute row sum. *)
Theorem matrix_constant n m w L x y :
  (forall i, (i < m)%nat -> sum n (fun j => Rabs (w i j)) <= L) -> stretches n m (times n w) L x y.
Proof.
  intros Hrows r Hr Hnear i Hi. apply Rle_trans with (sum n (fun j => Rabs (w i j)) * r).
  2: { apply Rmult_le_compat_r; auto. }
  clear Hrows. unfold times. induction n as [| n IH]; simpl.
  - rewrite Rminus_0_r, Rabs_R0. lra.
  - rewrite Rmult_plus_distr_r.
    replace (_ + w i n * x n - _)
      with (sum n (fun j => w i j * x j) - sum n (fun j => w i j * y j) + w i n * (x n - y n)) by ring.
    eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat].
    + apply IH. intros j Hj. apply Hnear. lia.
    + rewrite Rabs_mult. apply Rmult_le_compat_l; [apply Rabs_pos | apply Hnear; lia].
Qed.

(* A residual connection adds 1, which is why a transformer's layers do not meet the premise of linear_growth. *)
Theorem residual_constant n f L x y :
  stretches n n f L x y -> stretches n n (fun v i => v i + f v i) (1 + L) x y.
Proof.
  intros Hf r Hr Hnear i Hi. specialize (Hf r Hr Hnear i Hi). specialize (Hnear i Hi).
  replace (x i + f x i - (y i + f y i)) with (x i - y i + (f x i - f y i)) by ring.
  eapply Rle_trans; [apply Rabs_triang | lra].
Qed.
