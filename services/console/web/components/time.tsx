import { useEffect, useState, type ReactNode } from "react";
import { formatAgo, formatTime } from "../format.ts";

export function useNow(everyMs = 30_000): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time className="muted small number" dateTime={time} title={formatTime(time)}>
      {formatAgo(time, useNow())}
    </time>
  );
}
