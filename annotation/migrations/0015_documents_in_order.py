from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0014_failures_and_installation'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'id'], name='documents_as_imported'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'date', 'id'], name='documents_by_date'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(models.F('project'), models.Func('title', output_field=models.TextField(), template='LOWER(SUBSTR(%(expressions)s, 1, 100))'), models.F('id'), name='documents_by_title'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(models.F('project'), models.Func('applicant', output_field=models.TextField(), template='LOWER(SUBSTR(%(expressions)s, 1, 100))'), models.F('id'), name='documents_by_applicant'),
        ),
    ]
