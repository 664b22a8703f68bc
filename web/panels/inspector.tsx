import { OpDetails } from "./op-details";
import { StepDetails } from "./step-details";

export function Inspector() {
  return (
    <aside class="inspector" aria-label="Inspector" tabIndex={0}>
      <StepDetails />
      <OpDetails />
    </aside>
  );
}
