// The validator's findings, by profile.
import { showCommands } from '../commands.js';
import { find, make } from '../dom.js';
import { run } from '../engine.js';
import { Failure, Job } from '../jobs.js';
import { showMessages } from '../messages.js';
import { capitalised, counted } from '../words.js';

/** @typedef {import('../messages.js').Remark} Remark */

/**
 * As in schemas/validate.schema.json.
 * @typedef {object} Report
 * @property {number} errors
 * @property {number} warnings
 * @property {{messages: (Remark & {message: string})[]}[]} files
 */

const profiles = find('fieldset', 'profiles');
const verdict = find('p', 'verdict');
const again = find('button', 'recheck');
const job = new Job((remarks) => {
    showMessages(find('div', 'findings'), remarks);
    verdict.textContent = '';
    again.hidden = remarks.length === 0;
});

/** @type {Record<string, string | undefined>} */
const CALLED = { format: 'Its format', console: 'The console', banner: 'The HOME menu' };

/** @param {string[]} source @param {string} profile */
export const validateWords = (source, profile) => [
    'validate',
    ...source,
    '--profile',
    profile,
    '--format',
    'json',
];

/**
 * @param {string[]} words
 * @param {import('../engine.js').Files} files
 * @param {import('../jobs.js').Options} options
 */
export async function validate(words, files, options) {
    const { output, messages } = await run(words, files, options);
    if (!output) throw new Failure(messages);
    /** @type {Report} */
    const report = JSON.parse(output);
    /** @type {Remark[]} */
    const findings = report.files
        .flatMap((file) => file.messages)
        .map((finding) => ({ ...finding, text: finding.message }));
    return { ...report, findings: [...findings, ...messages] };
}

/** @param {string[]} choices Those of --profile. */
export function offerProfiles(choices) {
    profiles.append(
        ...[...new Set(['format', ...choices])].map((value, at) =>
            make(
                'label',
                {},
                make('input', { type: 'radio', name: 'profile', value, checked: at === 0 }),
                CALLED[value] ?? capitalised(value),
            ),
        ),
    );
}

/** @param {import('../subject.js').Subject} subject */
export function show(subject) {
    profiles.onchange = again.onclick = () => show(subject);
    const chosen = [...profiles.querySelectorAll('input')].find(({ checked }) => checked);
    const words = validateWords(subject.source, chosen?.value ?? 'format');
    showCommands(find('div', 'check-command'), words);
    job.start('Checking', async (options) => {
        const { errors, warnings, findings } = await validate(
            words,
            subject.collection.files,
            options,
        );
        verdict.className = `verdict ${errors ? 'error' : warnings ? 'warning' : 'fine'}`;
        verdict.textContent =
            errors + warnings === 0
                ? 'No errors and no warnings'
                : `${counted(errors, 'error')} and ${counted(warnings, 'warning')}`;
        showMessages(find('div', 'findings'), findings);
    });
}

export const clear = () => job.cancel();
