/** What the API tells a student. A key that the exercise's feedback does not allow is missing. */

export interface Verdict {
  verdict?: "pending" | "right" | "wrong" | "unsure";
  message?: string;
  request?: object;
  diagram?: string;
}

export interface HandIn extends Verdict {
  id: number;
  url: string;
  received: string;
  late: boolean;
  points?: number | null;
}

export interface Work {
  exercise: number;
  title: string;
  prompt: string;
  domain: string;
  worth: number;
  rule: string;
  closes: string | null;
  closed: boolean;
  feedback: "none" | "verdict" | "counterexample";
  attempts_left: number | null;
  checks_left: number | null;
  hand_ins: HandIn[];
  points?: number | null;
}
