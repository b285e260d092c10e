/* The formats of a traversal's operands (traversal.h), and its tables. source.c writes the lists that name them. */

/* An array stays in registers only if every loop over it is unrolled. */
#define EACH(name, end, step) UNROLL for (uint name = 0; name < LOOP_END(end); name += (step))

#define IGNORE(name, type)
#define EACH_STREAM(X) EACH_INPUT(X, IGNORE, IGNORE, IGNORE, IGNORE)
#define EACH_WALKED(X) EACH_INPUT(X, IGNORE, IGNORE, IGNORE, X) EACH_ITEM_OUTPUT(X) X(oclet_number, long)

/* An operand's format: name_stored is an element as it lies in memory, name_decode and name_encode convert one, and
 * name_pack holds PACK of them, to be moved by one instruction. */
#define PLAIN_FORMAT(name, type)                                                                                       \
    typedef type name##_stored;                                                                                        \
    INLINE type name##_decode(type stored) {                                                                           \
        return stored;                                                                                                 \
    }                                                                                                                  \
    INLINE type name##_encode(type value) {                                                                            \
        return value;                                                                                                  \
    }
#define HALF_FORMAT(name, lanes)                                                                                       \
    typedef ushort##lanes name##_stored;                                                                               \
    INLINE float##lanes name##_decode(ushort##lanes stored) {                                                          \
        return vload_half##lanes(0, (const half *)&stored);                                                            \
    }                                                                                                                  \
    INLINE ushort##lanes name##_encode(float##lanes value) {                                                           \
        ushort##lanes stored = 0;                                                                                      \
        vstore_half##lanes(value, 0, (half *)&stored);                                                                 \
        return stored;                                                                                                 \
    }
#define DEFINE_FORMAT(name, format, element, carrier)                                                                  \
    format(name, element) typedef carrier name##_carrier;                                                              \
    typedef union {                                                                                                    \
        carrier whole;                                                                                                 \
        name##_stored items[PACK];                                                                                     \
    } name##_pack;
EACH_FORMAT(DEFINE_FORMAT)

/* The names of operands start with oclet_, as names.h asks. These are short forms for the first output. */
#define out_stored oclet_out_stored
#define out_encode oclet_out_encode
#define out_store oclet_out_store
#define out_store_pack oclet_out_store_pack
#define out_put oclet_out_put
#define OUT_ARRAY OUTPUT_AS(oclet_out_stored, out)

/* A table's layout has a size and a stride for each index. With a bad index, the element is 0. A GPU would not start
 * later loads before a branch, so one in a hurry has none, and reads the log in place of an element that is missing. */
#define DEFINE_TABLE(name, type, layout_type, rank, table_number)                                                      \
    typedef struct {                                                                                                   \
        global const name##_stored *elements;                                                                          \
        union {                                                                                                        \
            layout_type whole;                                                                                         \
            ulong axes[rank][2];                                                                                       \
        } layout;                                                                                                      \
        global uint *faults;                                                                                           \
        ulong item;                                                                                                    \
        uint *has_missed;                                                                                              \
    } name##_type;                                                                                                     \
    INLINE type name##_read(name##_type table, oclet_place place) {                                                    \
        union {                                                                                                        \
            uchar bytes[sizeof(name##_stored)];                                                                        \
            name##_stored stored;                                                                                      \
        } found = {{0}};                                                                                               \
        ulong offset = 0;                                                                                              \
        bool is_within = true;                                                                                         \
        EACH(axis, rank, 1) {                                                                                          \
            offset += place.oclet_indices[axis] * table.layout.axes[axis][1];                                          \
            is_within &= (ulong)place.oclet_indices[axis] < table.layout.axes[axis][0];                                \
        }                                                                                                              \
        if (!PATH_CPU && table.has_missed && sizeof found <= sizeof(bad_index)) {                                      \
            name##_stored read = *(is_within ? table.elements + (long)offset : (global name##_stored *)table.faults);  \
            found.stored = is_within ? read : found.stored;                                                            \
        } else if (is_within) {                                                                                        \
            found.stored = table.elements[(long)offset];                                                               \
        }                                                                                                              \
        if (table.has_missed) {                                                                                        \
            *table.has_missed |= !is_within;                                                                           \
        } else if (!is_within) {                                                                                       \
            bad_index bad = {table.item, 0, 0, table_number, rank};                                                    \
            EACH(axis, rank, 1) {                                                                                      \
                ulong index = place.oclet_indices[axis], size = table.layout.axes[axis][0];                            \
                if (index >= size && bad.axis == rank)                                                                 \
                    bad.size = size, bad.index = index, bad.axis = rank > 1 ? axis : UINT_MAX;                         \
            }                                                                                                          \
            fault_note_index(table.faults, bad);                                                                       \
        }                                                                                                              \
        return name##_decode(found.stored);                                                                            \
    }
EACH_TABLE(DEFINE_TABLE)
