/* Finds or builds a traversal's program. */
#include "algo/traversal/headers.h"
#include "algo/traversal/source.h"
#include "algo/traversal/spelling.h"

#include <string.h>

static void add_text_to_key(const char *code, text *key) {
    text_append(key, code ? "+" : "-", 1);
    if (code)
        text_append(key, code, strlen(code) + 1);
}

static void add_operand_to_key(const operand *of, unsigned kind, unsigned detail, const char *words, text *key) {
    const unsigned numbers[] = {kind, of->type, (unsigned)of->element_bytes, detail};
    text_append(key, (const char *)numbers, sizeof numbers);
    add_text_to_key(words, key);
    if (of->type == OCLET_STRUCT)
        add_text_to_key(struct_name_of(of), key);
}

// Adds the texts before `end`, and the inputs.
static void write_key(const traversal *self, user_text end, text *key) {
    for (user_text which = 0; which < end; which++)
        add_text_to_key(self->texts[which], key);
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        add_operand_to_key(&each->from, each->kind, each->index_count, each->name, key);
}

static void describe_input(const input *each, text *message) {
    const char *name = struct_name_of(&each->from);
    text_print(message, "%s %s", name ? name : seen_type_name(each->from.type), each->name);
    for (unsigned axis = 0; axis < each->index_count; axis++)
        text_print(message, "%slong%s", axis == 0 ? "(" : "", axis + 1 == each->index_count ? ")" : ", ");
}

// Not every compiler quotes the line that it objects to, and none says what the names stood for.
static oclet_status explain_failed_build(const traversal *self) {
    const oclet_error *error = error_last();
    text message = {0};
    text_print(&message, "%s", error->message);
    while (message.length > 0 && message.data[message.length - 1] == '\n')
        message.length--;
    for (user_text which = TEXT_EXPRESSION; which < TEXT_COUNT; which++)
        if (self->texts[which])
            text_print(&message, "\n%s: %s", user_text_names[which], self->texts[which]);
    for (size_t i = 1; i < item_output_count(self) && self->outputs[i].expression; i++)
        text_print(&message, "\n%s: %s", self->outputs[i].field, self->outputs[i].expression);
    text_print(&message, "\ninputs: ");
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        describe_input(each, &message);
        text_print(&message, "%s", has_index(self) || each + 1 < self->inputs + self->input_count ? ", " : "");
    }
    text_print(&message, "%s", has_index(self) ? "long i" : "");
    if (self->variant.item_type != OCLET_STRUCT)
        text_print(&message, "; items are %s", seen_type_name(self->variant.item_type));
    oclet_status status = oclet_set_error(error->status, error->cl_code, "%s", text_string(&message));
    text_free(&message);
    return status;
}

// Inputs become items, if there is no expression, and items become outputs, by conversions that keep the channels.
static oclet_status check_channels(const traversal *self) {
    oclet_type item = self->variant.item_type;
    if (item == OCLET_STRUCT || main_output(self)->type == OCLET_STRUCT)
        return OCLET_OK;
    for (size_t i = 0; !self->texts[TEXT_EXPRESSION] && i <= self->variant.is_dot; i++)
        if (oclet_type_lanes(self->inputs[i].from.type) != oclet_type_lanes(item))
            return FAIL_INVALID("%s: %s holds %s, which does not convert to %s", self->base.name, self->inputs[i].field,
                                oclet_type_name(self->inputs[i].from.type), oclet_type_name(item));
    if (oclet_type_lanes(item) != oclet_type_lanes(main_output(self)->type))
        return FAIL_INVALID("%s: items are %s, but %s holds %s, with another number of channels", self->base.name,
                            oclet_type_name(item), self->outputs[0].field, oclet_type_name(main_output(self)->type));
    return OCLET_OK;
}

// Frees the key.
static oclet_status load(traversal *self, recipe wanted, text *key) {
    wanted.label = self->algorithm->name;
    wanted.data = self;
    wanted.check_stale = headers_check;
    wanted.key = key->data;
    wanted.key_bytes = key->length;
    bool is_short = key->failed || self->faults.tables.failed;
    oclet_status status = is_short ? error_out_of_memory() : operation_load(&self->base, &wanted);
    text_free(key);
    return status == OCLET_ERROR_BUILD ? explain_failed_build(self) : status;
}

static size_t alignment_of_structs(const operand *of) {
    return of->type == OCLET_STRUCT && of->buffer ? of->element_bytes | operand_address(of) : 0;
}

// The widest that divides the size and the address of every struct, or 0 if there are none.
static void choose_word(traversal *self) {
    size_t bits = 0;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        bits |= alignment_of_structs(&each->from);
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        bits |= alignment_of_structs(&each->to);
    self->variant.word_bytes = (unsigned)MIN(bits & (0 - bits), sizeof(cl_uint4));
}

oclet_status traversal_probe(traversal *self, oclet_type *type) {
    choose_word(self);
    text key = {0};
    write_key(self, TEXT_EXPRESSION + 1, &key);
    TRY(load(self, (recipe){.write = write_probe}, &key));
    const oclet_kernel *probe = oclet_program_kernel(self->base.program, "oclet_probe");
    if (!probe)
        return error_last_status();
    const size_t *spelled = oclet_kernel_get_limits(probe, 0)->required_group;
    *type = spelled[0] > 1 ? oclet_type_vector((oclet_type)(spelled[0] - 1), (unsigned)spelled[1] - 1) : OCLET_STRUCT;
    if (*type != OCLET_STRUCT)
        return OCLET_OK;
    return FAIL_INVALID("%s: the expression \"%s\" gives neither a number nor a vector; cast it to one",
                        self->base.name, self->texts[TEXT_EXPRESSION]);
}

// Such as "reduce max: fabs(x)", or "select: i if x > 0".
static void write_label(const traversal *self, text *label) {
    const char *const *texts = self->texts;
    text_print(label, "%s", self->algorithm->name);
    if (self->algorithm->write_label)
        self->algorithm->write_label(self, label);
    const char *code = texts[TEXT_LESS] ? texts[TEXT_LESS] : texts[TEXT_EXPRESSION];
    text_print(label, ": %s", code ? code : self->variant.is_dot ? "x * y" : "x");
    if (texts[TEXT_PREDICATE])
        text_print(label, " if %s", texts[TEXT_PREDICATE]);
}

static oclet_status choose_tiles_and_load(traversal *self) {
    variant *chosen = &self->variant;
    chosen->tiles = self->algorithm->choose_tiling(self);
    text key = {0};
    text_append(&key, (const char *)chosen, sizeof *chosen);
    text_append(&key, (const char *)&self->algorithm, sizeof(const algorithm *));
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (is_typed(each))
            add_operand_to_key(&each->to, each->kind, 0, each->expression, &key);
    write_key(self, TEXT_COUNT, &key);
    const recipe wanted = {
        .write = write_traversal, .max_registers = chosen->tiles.registers, .group = chosen->tiles.group};
    return load(self, wanted, &key);
}

oclet_status traversal_load(traversal *self, const char *label) {
    variant *chosen = &self->variant;
    chosen->has_faults = self->faults.is_needed;
    if (chosen->is_dot && !chosen->checks_items) // so that the products are as wide as their sum
        chosen->own_type = chosen->item_type;
    TRY(check_channels(self));
    choose_word(self);
    if (label && *label)
        operation_set_label(&self->base, label);
    else if (oclet_queue_is_observed(self->base.queue))
        write_label(self, &self->base.label);
    do
        TRY(choose_tiles_and_load(self));
    while (operation_narrow(&self->base));
    return OCLET_OK;
}
