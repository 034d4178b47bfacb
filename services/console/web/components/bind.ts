import { useState } from "react";

/** A field's props. An emptied field is unset, which the server then fills or refuses. */
export interface Bound<T> {
  value: T;
  onChange: (value: T | undefined) => void;
}

export type FieldOf<T> = <Key extends keyof T>(key: Key) => Bound<T[Key]>;

/** Gives the props of each of an object's fields. */
export function bind<T extends object>({
  value,
  onChange,
}: {
  value: T;
  onChange: (value: T) => void;
}): FieldOf<T> {
  return (key) => ({
    value: value[key],
    onChange: (next) => onChange({ ...value, [key]: next === "" ? undefined : next }),
  });
}

/** A form's state, and the props of each of its fields. */
export function useFields<T extends object>(initial: T): [T, FieldOf<T>] {
  const [value, onChange] = useState(initial);
  return [value, bind({ value, onChange })];
}
