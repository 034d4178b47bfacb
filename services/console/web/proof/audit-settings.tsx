import type { ReactNode } from "react";
import { bind } from "../components/bind.ts";
import { ListField, NumberField } from "../components/fields.tsx";
import { SectionCard } from "../settings/editing.tsx";

export function AuditSettings(): ReactNode {
  return (
    <>
      <SectionCard name="audits" title="Audits">
        {(audits) => (
          <div className="columns">
            <NumberField
              label="Share to audit"
              hint="0.1 is one automatic outcome in ten."
              required
              max={1}
              {...bind(audits)("share")}
            />
            <NumberField
              label="Target precision"
              hint="A category that misses it goes back to review."
              required
              min={0.5}
              max={0.999}
              {...bind(audits)("targetPrecision")}
            />
          </div>
        )}
      </SectionCard>
      <SectionCard
        name="digest"
        title="Weekly digest"
        description="Volume, automation, audited precision, cost and unusual changes, each Monday."
      >
        {(digest) => <ListField label="Send it to" placeholder="Nobody" {...bind(digest)("to")} />}
      </SectionCard>
    </>
  );
}
