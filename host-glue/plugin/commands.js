import { messageOf } from './log.js';

const COMMANDS = [
  { name: 'undo', description: "Take back the agent's changes", hint: '[OPERATION | --turn | --path P | --to NAME]' },
  { name: 'redo', description: 'Take back the last undo' },
  { name: 'changes', description: 'Show what the last turn changed' },
  { name: 'guard', description: 'Show the state of the safety nets', hint: '[log | doctor | check COMMAND]' },
];

/**
 * Offers the person the slash commands, in a profile that has any.
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./guards.js').Guards} guards
 */
export function registerCommands(ctx, guards) {
  ctx.inject(['commands'], ({ commands }) => {
    for (const { name, description, hint = '[options]' } of COMMANDS) {
      commands.register({
        name,
        description,
        input: { hint },
        async handler({ agent, rawInput }) {
          const request = { line: name + rawInput, session: agent.session.header.id };
          try {
            const { text, exitCode } = await guards.keepOpen(guards.of(agent).command(request));
            return { kind: exitCode === 0 ? 'success' : 'error', text };
          } catch (error) {
            return { kind: 'error', text: messageOf(error) };
          }
        },
      });
    }
  });
}
