import { originOf } from './sessions.js';

/**
 * Offers the model the `tm_*` tools. They pass through the gate like any other, and the core checks their arguments.
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./guards.js').Guards} guards
 */
export function registerTools(ctx, guards) {
  for (const definition of guards.of().toolDefinitions()) {
    ctx.tools.register({
      ...definition,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute(args, { agent }) {
        const { text, isError } = await guards.of(agent).tool(definition.name, args, originOf(agent));
        if (isError) throw new Error(text);
        return text;
      },
    });
  }
}
