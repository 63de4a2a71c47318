import AutoConsent, { filterCompactRules, type IndexedCMPRuleset } from '@duckduckgo/autoconsent';
import rules from '@duckduckgo/autoconsent/rules/compact-rules.json';

/** Closes a consent dialog by the rules of DuckDuckGo's autoconsent. They are large, so only a page that may have one gets this. */

/** It looks when it is asked to, and not on timers of its own. */
class OnDemand extends AutoConsent {
  override start(): void {
    return;
  }
}

/** Declines where it can, and otherwise accepts. It says whether it found a dialog. */
async function dismiss(): Promise<boolean> {
  const compact = filterCompactRules(rules as unknown as IndexedCMPRuleset, {
    url: location.href,
    mainFrame: window === top,
  });
  const consent = new OnDemand(() => Promise.resolve());
  consent.initialize(
    { isMainWorld: true, enablePrehide: false, enableCosmeticRules: true, heuristicMode: 'tier2' },
    { autoconsent: [], compact },
  );
  // Vendors' dialogs are known by their markup. Every second search also goes by the words of a site's own.
  for (let search = 1; search <= 2; search++) {
    for (const dialog of await consent.findCmp(0)) {
      if (!(await dialog.detectPopup())) continue;
      if (!(await dialog.optOut().catch(() => false))) await dialog.optIn().catch(() => false);
      return true;
    }
    consent.rules = [];
  }
  return false;
}

declare global {
  var gauntletDismissConsent: typeof dismiss;
}

globalThis.gauntletDismissConsent = dismiss;
