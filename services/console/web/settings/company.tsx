import type { ReactNode } from "react";
import { bind } from "../components/bind.ts";
import { ListField, TextArea, TextField } from "../components/fields.tsx";
import { SectionCard, SettingsPage } from "./editing.tsx";

export default function Company(): ReactNode {
  return (
    <SettingsPage title="Company">
      <SectionCard name="company" title="How replies are signed">
        {(company) => (
          <>
            <TextField label="Company name" required {...bind(company)("name")} />
            <TextArea
              label="Signature"
              rows={3}
              placeholder={company.value.name}
              {...bind(company)("signature")}
            />
          </>
        )}
      </SectionCard>
      <SectionCard
        name="staff"
        title="Colleagues"
        description="When one of them forwards a customer's mail, the reply goes to the customer."
      >
        {(staff) => (
          <ListField label="Addresses or domains" placeholder="example.com, ana@example.org" {...staff} />
        )}
      </SectionCard>
    </SettingsPage>
  );
}
