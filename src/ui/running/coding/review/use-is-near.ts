import { useCallback, useState } from "react";

/** Becomes true, and stays so, once the element is within two screens of the visible part of the diff. */
export function useIsNear(atOnce: boolean) {
  const [hasComeNear, setHasComeNear] = useState(false);
  const isNear = atOnce || hasComeNear;
  const ref = useCallback(
    (element: HTMLElement | null) => {
      if (!element || isNear) return undefined;
      const observer = new IntersectionObserver(
        (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setHasComeNear(true),
        { root: element.closest("[data-diff]"), rootMargin: "200% 0px" },
      );
      observer.observe(element);
      return () => observer.disconnect();
    },
    [isNear],
  );
  return [isNear, ref] as const;
}
