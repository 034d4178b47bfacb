import { useSyncExternalStore } from "react";

/** For state that outlives any one component. */
export function createStore<T>(value: T): { get: () => T; set: (next: T) => void; use: () => T } {
  const changes = new EventTarget();
  const get = (): T => value;
  const subscribe = (listener: () => void): (() => void) => {
    changes.addEventListener("change", listener);
    return () => changes.removeEventListener("change", listener);
  };
  return {
    get,
    set: (next) => {
      value = next;
      changes.dispatchEvent(new Event("change"));
    },
    use: () => useSyncExternalStore(subscribe, get),
  };
}
